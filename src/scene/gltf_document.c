#include "scene/gltf_document.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, EXPANSION_PER_BYTE = 64 };

#define BASE_BUDGET ((size_t)1 << 30)
#define MOST_COUNT 1e12

void gltf_fail(gltf_document *document, const char *format, ...) {
    if (!document->status) {
        char cause[300];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(cause, sizeof cause, format, arguments);
        va_end(arguments);
        document->status = bad_file(&document->load->file, "%s", cause);
    }
}

void *gltf_require(gltf_document *document, void *memory) {
    if (!memory && !document->status) {
        document->status = no_memory(&document->load->file);
    }
    return memory;
}

void *gltf_push(gltf_document *document, array *list, size_t item_size) {
    void *item = gltf_require(document, array_push(list, 1, item_size));
    return item ? memset(item, 0, item_size) : NULL;
}

bool gltf_spend(gltf_document *document, size_t count, size_t item_size) {
    if (item_size && count > document->budget / item_size) {
        gltf_fail(document, "its data would expand past the limit of 1 GiB plus %d times its size",
                  EXPANSION_PER_BYTE);
        return false;
    }
    document->budget -= count * item_size;
    return !document->status;
}

void *gltf_allocate(gltf_document *document, size_t count, size_t item_size) {
    return gltf_spend(document, count, item_size)
               ? gltf_require(document, allocate_zeroed(count, item_size))
               : NULL;
}

json_t *gltf_member(gltf_document *document, const json_t *object, const char *key,
                    json_type type) {
    static const char *const nouns[] = {[JSON_OBJECT] = "an object",
                                        [JSON_ARRAY] = "an array",
                                        [JSON_STRING] = "a string",
                                        [JSON_REAL] = "a number"};
    json_t *value = json_object_get(object, key);
    if (!value || json_is_null(value)) {
        return NULL;
    }
    if (json_typeof(value) != type) {
        gltf_fail(document, "'%s' must be %s", key, nouns[type]);
        return NULL;
    }
    return value;
}

json_t *gltf_extension(gltf_document *document, const json_t *object, const char *name) {
    return gltf_member(document, gltf_member(document, object, "extensions", JSON_OBJECT), name,
                       JSON_OBJECT);
}

const char *gltf_text(gltf_document *document, const json_t *object, const char *key) {
    const json_t *value = gltf_member(document, object, key, JSON_STRING);
    return value ? json_string_value(value) : "";
}

double gltf_number(gltf_document *document, const json_t *object, const char *key,
                   double fallback) {
    const json_t *value = gltf_member(document, object, key, JSON_REAL);
    return value ? json_real_value(value) : fallback;
}

size_t gltf_count(gltf_document *document, const json_t *object, const char *key, size_t fallback) {
    double value = gltf_number(document, object, key, (double)fallback);
    if (value < 0 || value > MOST_COUNT || value != floor(value)) {
        gltf_fail(document, "'%s' cannot be %g", key, value);
        return fallback;
    }
    return (size_t)value;
}

bool gltf_numbers(gltf_document *document, const json_t *object, const char *key, double *numbers,
                  size_t count) {
    const json_t *list = gltf_member(document, object, key, JSON_ARRAY);
    for (size_t i = 0; list && i < count; i++) {
        const json_t *value = json_array_get(list, i);
        if (json_array_size(list) != count || !json_is_real(value)) {
            gltf_fail(document, "'%s' must be %zu numbers", key, count);
            return false;
        }
        numbers[i] = json_real_value(value);
    }
    return list != NULL;
}

json_t *gltf_list(gltf_document *document, const char *name) {
    return gltf_member(document, document->root, name, JSON_ARRAY);
}

size_t gltf_index(gltf_document *document, const json_t *value, const json_t *list,
                  const char *noun) {
    if (!value) {
        return GLTF_NONE;
    }
    double index = json_real_value(value);
    if (!json_is_real(value)) {
        gltf_fail(document, "an index into '%s' is not a number", noun);
    } else if (index < 0 || index >= (double)json_array_size(list) || index != floor(index) ||
               !json_is_object(json_array_get(list, (size_t)index))) {
        gltf_fail(document, "'%s' has nothing at index %g", noun, index);
    }
    return document->status ? GLTF_NONE : (size_t)index;
}

json_t *gltf_follow(gltf_document *document, const json_t *object, const char *key,
                    const char *list_name) {
    const json_t *list = gltf_list(document, list_name);
    return json_array_get(list,
                          gltf_index(document, json_object_get(object, key), list, list_name));
}

static char *decode_base64(const char *text, char *bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int8_t values[UINT8_MAX + 1];
    memset(values, -1, sizeof values);
    for (int8_t i = 0; digits[i]; i++) {
        values[(uint8_t)digits[i]] = i;
    }
    uint32_t bits = 0;
    for (int count = 0; *text && *text != '='; text++) {
        if (values[(uint8_t)*text] >= 0) {
            bits = bits << 6 | (uint32_t)values[(uint8_t)*text];
            count += 6;
        } else if (!ends_word(*text)) {
            return NULL;
        }
        if (count >= 8) {
            count -= 8;
            *bytes++ = (char)(bits >> count);
        }
    }
    return bytes;
}

static char *decode_percents(const char *text, char *bytes) {
    for (; *text; text++) {
        *bytes++ = *text;
        if (*text == '%' && isxdigit((uint8_t)text[1]) && isxdigit((uint8_t)text[2])) {
            bytes[-1] = (char)strtol((char[]){text[1], text[2], 0}, NULL, 16);
            text += 2;
        }
    }
    return bytes;
}

span gltf_decode_uri(gltf_document *document, const char *uri, bool *is_data) {
    *is_data = !strncmp(uri, "data:", strlen("data:"));
    char *bytes = gltf_allocate(document, strlen(uri) + 1, 1), *end = NULL;
    const char *data = *is_data ? strstr(uri, ";base64,") : NULL;
    if (bytes && data) {
        end = decode_base64(data + strlen(";base64,"), bytes);
    } else if (bytes && !*is_data) {
        end = decode_percents(uri, bytes);
    }
    if (!end) {
        gltf_fail(document, "a data URI is not base64");
        free(bytes);
        return (span){0};
    }
    return (span){bytes, end};
}

static void open_buffer(gltf_document *document, const json_t *object, input *buffer) {
    const input *file = &document->load->file;
    const char *uri = gltf_text(document, object, "uri");
    if (!*uri) {
        *buffer = (input){.begin = document->binary_chunk.begin, .end = document->binary_chunk.end};
        return;
    }
    bool is_data;
    span decoded = gltf_decode_uri(document, uri, &is_data);
    if (is_data || !decoded.begin) {
        *buffer = (input){.begin = decoded.begin, decoded.end, (void *)decoded.begin};
        return;
    }
    char *path = find_neighbour(file->path, decoded);
    if (path) {
        document->status = input_open(buffer, path, file->error);
        document->budget += EXPANSION_PER_BYTE * input_size(buffer);
    } else {
        gltf_fail(document, "its data file '%.*s' is missing or empty", SHOW_SPAN(decoded));
    }
    free((void *)decoded.begin);
}

span gltf_view(gltf_document *document, const json_t *object, size_t *stride) {
    const json_t *view = gltf_follow(document, object, "bufferView", "bufferViews");
    const json_t *buffers = gltf_list(document, "buffers");
    size_t index = gltf_index(document, json_object_get(view, "buffer"), buffers, "buffers");
    size_t offset = gltf_count(document, view, "byteOffset", 0);
    size_t length = gltf_count(document, view, "byteLength", 0);
    size_t promised = gltf_count(document, json_array_get(buffers, index), "byteLength", 0);
    if (stride) {
        *stride = gltf_count(document, view, "byteStride", 0);
    }
    if (index == GLTF_NONE || document->status) {
        gltf_fail(document, "a buffer view or its buffer is not named");
        return (span){0};
    }
    input *buffer = &document->buffers[index];
    if (!buffer->begin) {
        open_buffer(document, json_array_get(buffers, index), buffer);
    }
    // Writers often count a GLB's padding, and then leave it out.
    if (promised > input_size(buffer) + 3) {
        gltf_fail(document, "buffer %zu is cut short: it should have %zu bytes, but has %zu", index,
                  promised, input_size(buffer));
    } else if (!buffer->begin || offset + length > input_size(buffer)) {
        gltf_fail(document, "a view reaches past the end of buffer %zu", index);
    }
    return document->status ? (span){0}
                            : (span){buffer->begin + offset, buffer->begin + offset + length};
}

// Returns the JSON.
static span split_chunks(gltf_document *document) {
    const input *file = &document->load->file;
    size_t length = load_uint32(file->begin + 8, false);
    span json = {0};
    if (input_size(file) < GLB_HEADER_SIZE) {
        gltf_fail(document, "the file is cut short within its header");
    } else if (load_uint32(file->begin + 4, false) != 2) {
        gltf_fail(document, "only glTF 2 is read, and this is version %u",
                  load_uint32(file->begin + 4, false));
    } else if (length > input_size(file)) {
        gltf_fail(document, "the file is cut short: its header promises %zu bytes, but it has %zu",
                  length, input_size(file));
    }
    for (size_t at = GLB_HEADER_SIZE; !document->status && at + CHUNK_HEADER_SIZE <= length;) {
        const char *chunk = file->begin + at;
        at += CHUNK_HEADER_SIZE + (size_t)load_uint32(chunk, false);
        if (at > length) {
            gltf_fail(document, "a chunk reaches past the end of the file");
        } else if (!memcmp(chunk + 4, "JSON", 4) && !json.begin) {
            json = trim((span){chunk + CHUNK_HEADER_SIZE, file->begin + at});
        } else if (!memcmp(chunk + 4, "BIN", 4) && !document->binary_chunk.begin) {
            document->binary_chunk = (span){chunk + CHUNK_HEADER_SIZE, file->begin + at};
        }
    }
    if (!json.begin) {
        gltf_fail(document, "the file has no JSON chunk");
    }
    return json;
}

static void check_requirements(gltf_document *document) {
    const json_t *version = json_object_get(json_object_get(document->root, "asset"), "version");
    if (!json_is_string(version) || json_string_value(version)[0] != '2') {
        gltf_fail(document, "only glTF 2 is read, and this file does not say that it is");
    }
    // Those of materials and textures can only change the look.
    static const char *const known[] = {"KHR_draco_mesh_compression",
                                        "KHR_mesh_quantization",
                                        "KHR_lights_punctual",
                                        "EXT_mesh_gpu_instancing",
                                        "KHR_materials_",
                                        "KHR_texture_",
                                        "EXT_texture_",
                                        "KHR_techniques_"};
    const json_t *required = gltf_list(document, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        bool found = !name;
        for (size_t k = 0; !found && k < sizeof known / sizeof *known; k++) {
            found = !strncmp(name, known[k], strlen(known[k]));
        }
        if (!found) {
            gltf_fail(document, "it needs the extension %.60s, which is not supported", name);
        }
    }
}

void gltf_open(loader *load, gltf_document *document) {
    input *file = &load->file;
    *document =
        (gltf_document){load, .budget = BASE_BUDGET + EXPANSION_PER_BYTE * input_size(file)};
    span json;
    if (input_starts_with(file, "glTF")) {
        json = split_chunks(document);
    } else {
        document->status = input_decode_text(file);
        json = (span){file->begin, file->end};
    }
    if (document->status) {
        return;
    }
    json_error_t fault;
    document->root = json_loadb(json.begin, span_length(json), JSON_DECODE_INT_AS_REAL, &fault);
    if (!document->root && fault.line < 0) {
        gltf_require(document, NULL);
    } else if (!document->root) {
        gltf_fail(document, "line %d: the JSON is broken: %s", fault.line, fault.text);
    }
    check_requirements(document);
    document->buffers =
        gltf_allocate(document, json_array_size(gltf_list(document, "buffers")), sizeof(input));
}

void gltf_close(gltf_document *document) {
    size_t count = json_array_size(json_object_get(document->root, "buffers"));
    for (size_t i = 0; document->buffers && i < count; i++) {
        free((void *)document->buffers[i].path);
        input_close(&document->buffers[i]);
    }
    free(document->buffers);
    json_decref(document->root);
}
