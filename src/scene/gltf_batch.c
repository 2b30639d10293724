#include "scene/gltf_batch.h"

#include <stdlib.h>

enum {
    FIRST_TYPE_CODE = 5120,
    UINT16_CODE = 5123,
    UINT32_CODE = 5125,
    FLOAT_CODE = 5126,
    GLB_HEADERS_SIZE = 28
};

bool gltf_batch_can_carry(gltf_stream stream, scalar_type compressed_type) {
    return compressed_type == SCALAR_FLOAT32 ||
           (stream > STREAM_NORMAL &&
            (compressed_type == SCALAR_UINT8 || compressed_type == SCALAR_UINT16));
}

static bool is_compressed(const gltf_primitive *primitive, gltf_stream stream) {
    return primitive->compressed_ids[stream] != GLTF_NONE;
}

static int colour_set(const gltf_primitive *primitive, gltf_stream stream) {
    int set = 0;
    for (gltf_stream earlier = STREAM_UV; earlier < stream; earlier++) {
        set += primitive->streams[earlier].count > 0;
    }
    return set;
}

// The JSON's three lists are written side by side. Each item starts with a comma.
enum { PRIMITIVES, ACCESSORS, VIEWS, LIST_COUNT };

typedef struct batch_writer {
    FILE *lists[LIST_COUNT];
    size_t accessor_count, view_count, data_size;
} batch_writer;

static size_t padded(size_t size) {
    return (size + 3) / 4 * 4;
}

static size_t add_view(batch_writer *writer, size_t size) {
    fprintf(writer->lists[VIEWS], ",{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}",
            writer->data_size, size);
    writer->data_size += padded(size);
    return writer->view_count++;
}

static size_t add_accessor(batch_writer *writer, size_t count, size_t width, int type_code,
                           bool has_view) {
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4"};
    FILE *list = writer->lists[ACCESSORS];
    fprintf(list, ",{\"count\":%zu,\"type\":\"%s\",\"componentType\":%d", count, types[width],
            type_code);
    if (has_view) {
        fprintf(list, ",\"bufferView\":%zu", add_view(writer, count * width * sizeof(float)));
    }
    fputc('}', list);
    return writer->accessor_count++;
}

// GLTF_NONE leaves a stream out.
static void print_attributes(FILE *list, const gltf_primitive *primitive, const size_t *values) {
    fputs("\"attributes\":{", list);
    const char *comma = "";
    for (gltf_stream stream = 0; stream < STREAM_COUNT; stream++) {
        if (values[stream] == GLTF_NONE) {
            continue;
        }
        if (stream <= STREAM_NORMAL) {
            fprintf(list, "%s\"%s\":%zu", comma, stream ? "NORMAL" : "POSITION", values[stream]);
        } else {
            fprintf(list, "%s\"COLOR_%d\":%zu", comma, colour_set(primitive, stream),
                    values[stream]);
        }
        comma = ",";
    }
    fputc('}', list);
}

static void describe_primitive(batch_writer *writer, const gltf_primitive *primitive) {
    size_t accessors[STREAM_COUNT];
    for (gltf_stream stream = 0; stream < STREAM_COUNT; stream++) {
        const gltf_accessor *source = &primitive->streams[stream];
        bool plain = !is_compressed(primitive, stream);
        int code = plain || source->type == SCALAR_FLOAT32 ? FLOAT_CODE
                                                           : FIRST_TYPE_CODE + (int)source->type;
        accessors[stream] = source->count ? add_accessor(writer, primitive->vertex_count,
                                                         source->width, code, plain)
                                          : GLTF_NONE;
    }
    FILE *list = writer->lists[PRIMITIVES];
    fprintf(list, ",{\"mode\":%zu,", primitive->mode);
    print_attributes(list, primitive, accessors);
    if (primitive->index_list.count) {
        bool narrow =
            primitive->compressed.begin && primitive->vertex_count <= NARROW_DRACO_VERTICES;
        fprintf(list, ",\"indices\":%zu",
                add_accessor(writer, primitive->index_list.count, 1,
                             narrow ? UINT16_CODE : UINT32_CODE, !primitive->compressed.begin));
    }
    if (primitive->compressed.begin) {
        fprintf(list, ",\"extensions\":{\"KHR_draco_mesh_compression\":{\"bufferView\":%zu,",
                add_view(writer, span_length(primitive->compressed)));
        print_attributes(list, primitive, primitive->compressed_ids);
        fputs("}}", list);
    }
    fputc('}', list);
}

// In the order of describe_primitive's views.
static char *write_data(char *to, const gltf_primitive *primitive) {
    size_t first = primitive->first_vertex, count = primitive->vertex_count;
    for (gltf_stream stream = 0; stream < STREAM_COUNT; stream++) {
        const gltf_accessor *source = &primitive->streams[stream];
        if (!source->count || is_compressed(primitive, stream)) {
            continue;
        }
        gltf_unpack(source, first, count, true, to);
        for (size_t i = 0; stream == STREAM_NUMBER && i < count; i++) {
            ((float *)to)[i] = (float)(first + i);
        }
        to += count * source->width * sizeof(float);
    }
    if (primitive->compressed.begin) {
        size_t size = span_length(primitive->compressed);
        memset(to + size, 0, padded(size) - size);
        return (char *)memcpy(to, primitive->compressed.begin, size) + padded(size);
    }
    size_t index_count = primitive->index_list.count;
    gltf_unpack(&primitive->index_list, 0, index_count, false, to);
    for (size_t i = 0; first && i < index_count; i++) {
        ((uint32_t *)to)[i] -= (uint32_t)first;
    }
    return to + index_count * sizeof(uint32_t);
}

// Returns NULL if memory runs out.
static char *write_json(const gltf_primitive *primitives, size_t count, size_t *data_size) {
    batch_writer writer = {0};
    char *texts[LIST_COUNT] = {0}, *json = NULL;
    size_t lengths[LIST_COUNT];
    bool sound = true, compressed = false;
    for (int list = 0; list < LIST_COUNT; list++) {
        sound &= (writer.lists[list] = open_memstream(&texts[list], &lengths[list])) != NULL;
    }
    for (size_t i = 0; sound && i < count; i++) {
        describe_primitive(&writer, &primitives[i]);
        compressed |= primitives[i].compressed.begin != NULL;
    }
    for (int list = 0; list < LIST_COUNT; list++) {
        sound &= writer.lists[list] && !fclose(writer.lists[list]) && texts[list] && lengths[list];
    }
    if (sound &&
        asprintf(&json,
                 "{\"asset\":{\"version\":\"2.0\"},%s\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
                 "\"nodes\":[{\"mesh\":0}],\"meshes\":[{\"primitives\":[%s]}],"
                 "\"accessors\":[%s],\"bufferViews\":[%s],\"buffers\":[{\"byteLength\":%zu}]}",
                 compressed ? "\"extensionsUsed\":[\"KHR_draco_mesh_compression\"]," : "",
                 texts[PRIMITIVES] + 1, texts[ACCESSORS] + 1, texts[VIEWS] + 1,
                 writer.data_size) < 0) {
        json = NULL;
    }
    for (int list = 0; list < LIST_COUNT; list++) {
        free(texts[list]);
    }
    *data_size = writer.data_size;
    return json;
}

static char *write_header(char *to, const void *first, const void *second) {
    memcpy(to, first, 4);
    memcpy(to + 4, second, 4);
    return to + 8;
}

span gltf_write_batch(const gltf_primitive *primitives, size_t count) {
    size_t data_size;
    char *json = write_json(primitives, count, &data_size);
    size_t length = json ? strlen(json) : 0, size = GLB_HEADERS_SIZE + padded(length) + data_size;
    char *file = json && size <= UINT32_MAX ? allocate(size, 1) : NULL, *to = file;
    if (file) {
        to = write_header(to, "glTF", &(uint32_t){2});
        to = mempcpy(to, &(uint32_t){(uint32_t)size}, 4);
        to = write_header(to, &(uint32_t){(uint32_t)padded(length)}, "JSON");
        memset(mempcpy(to, json, length), ' ', padded(length) - length);
        to = write_header(to + padded(length), &(uint32_t){(uint32_t)data_size}, "BIN");
    }
    for (size_t i = 0; file && i < count; i++) {
        to = write_data(to, &primitives[i]);
    }
    free(json);
    return (span){file, to};
}

gltf_decoded_stream gltf_batch_stream(const gltf_primitive *primitive, const struct aiMesh *mesh,
                                      gltf_stream stream) {
    if (stream <= STREAM_NORMAL) {
        return (gltf_decoded_stream){(const float *)(stream ? mesh->mNormals : mesh->mVertices), 3,
                                     1};
    }
    // Assimp takes all integer colours for normalised ones.
    gltf_accessor source = primitive->streams[stream];
    bool rescaled = is_compressed(primitive, stream) && !source.normalised;
    source.normalised = true;
    return (gltf_decoded_stream){(const float *)mesh->mColors[colour_set(primitive, stream)], 4,
                                 rescaled ? (float)gltf_unit_of(&source) : 1};
}
