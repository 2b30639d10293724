#include "scene/gltf_accessor.h"

#include "scene/vector.h"

#include <stdlib.h>

static scalar_type component_type(gltf_document *document, const json_t *object) {
    enum { FIRST_CODE = 5120, FLOAT_CODE = 5126 }; // OpenGL's, which run as scalar_type does
    size_t code = gltf_count(document, object, "componentType", 0);
    if (code < FIRST_CODE || code > FLOAT_CODE) {
        gltf_fail(document, "there is no component type %zu", code);
        return SCALAR_UINT8;
    }
    return code == FLOAT_CODE ? SCALAR_FLOAT32 : (scalar_type)(code - FIRST_CODE);
}

static size_t element_width(const char *type) {
    static const char *const names[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    for (size_t width = 1; width < sizeof names / sizeof *names; width++) {
        if (names[width] && !strcmp(type, names[width])) {
            return width;
        }
    }
    return 0;
}

// `stride` is NULL for packed elements.
static const char *find_elements(gltf_document *document, const json_t *object, size_t count,
                                 size_t size, size_t *stride) {
    size_t step = 0, offset = gltf_count(document, object, "byteOffset", 0);
    span view = gltf_view(document, object, stride ? &step : NULL);
    step = step ? step : size;
    if (step < size || offset + size > span_length(view) ||
        count - 1 > (span_length(view) - offset - size) / step) {
        gltf_fail(document, "an accessor promises %zu elements, more than its buffer view holds",
                  count);
    }
    if (stride) {
        *stride = step;
    }
    return document->status ? NULL : view.begin + offset;
}

static double sparse_index(const gltf_accessor *accessor, size_t i) {
    scalar_type type = accessor->sparse_index_type;
    return load_scalar(accessor->sparse_indices + i * scalar_size(type), type, false);
}

static void find_sparse_part(gltf_document *document, const json_t *sparse,
                             gltf_accessor *accessor) {
    size_t count = accessor->sparse_count = gltf_count(document, sparse, "count", 0);
    if (!count || !gltf_spend(document, count, sizeof(uint32_t))) {
        return;
    }
    const json_t *indices = gltf_member(document, sparse, "indices", JSON_OBJECT);
    accessor->sparse_index_type = component_type(document, indices);
    accessor->sparse_indices =
        find_elements(document, indices, count, scalar_size(accessor->sparse_index_type), NULL);
    accessor->sparse_values =
        find_elements(document, gltf_member(document, sparse, "values", JSON_OBJECT), count,
                      accessor->width * scalar_size(accessor->type), NULL);
    for (size_t i = 0; !document->status && i < count; i++) {
        double index = sparse_index(accessor, i);
        if (!(index >= 0 && index < (double)accessor->count)) {
            gltf_fail(document, "a sparse accessor has no element with index %g", index);
        }
    }
}

gltf_accessor gltf_find_accessor(gltf_document *document, const json_t *object, const char *key,
                                 size_t least_width, size_t most_width) {
    const json_t *json = gltf_follow(document, object, key, "accessors");
    if (!json) {
        return (gltf_accessor){0};
    }
    const char *type = gltf_text(document, json, "type");
    gltf_accessor accessor = {.count = gltf_count(document, json, "count", 0),
                              .width = element_width(type),
                              .type = component_type(document, json),
                              .normalised = json_is_true(json_object_get(json, "normalized"))};
    if (accessor.width < least_width || accessor.width > most_width) {
        gltf_fail(document, "the accessor for '%s' cannot have the type '%.20s'", key, type);
    }
    if (!accessor.count || document->status) {
        return (gltf_accessor){0};
    }
    if (json_object_get(json, "bufferView")) {
        accessor.data =
            find_elements(document, json, accessor.count,
                          accessor.width * scalar_size(accessor.type), &accessor.stride);
    }
    find_sparse_part(document, gltf_member(document, json, "sparse", JSON_OBJECT), &accessor);
    return document->status ? (gltf_accessor){0} : accessor;
}

double gltf_unit_of(const gltf_accessor *accessor) {
    static const double units[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX};
    return accessor->normalised && accessor->type <= SCALAR_UINT16 ? units[accessor->type] : 1;
}

static void convert(const gltf_accessor *accessor, const char *from, size_t count, bool as_floats,
                    void *numbers) {
    scalar_type type = accessor->type;
    if (type == (as_floats ? SCALAR_FLOAT32 : SCALAR_UINT32)) {
        memcpy(numbers, from, count * sizeof(float));
        return;
    }
    double unit = gltf_unit_of(accessor);
    for (size_t i = 0; !as_floats && type == SCALAR_UINT16 && i < count; i++) {
        ((uint32_t *)numbers)[i] = load_uint16(from + 2 * i, false);
    }
    for (size_t i = 0; (as_floats || type != SCALAR_UINT16) && i < count; i++) {
        double value = load_scalar(from + i * scalar_size(type), type, false);
        if (as_floats) {
            ((float *)numbers)[i] = (float)(unit > 1 ? max_double(value / unit, -1) : value);
        } else {
            ((uint32_t *)numbers)[i] =
                value >= 0 && value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
        }
    }
}

void gltf_unpack(const gltf_accessor *accessor, size_t first, size_t count, bool as_floats,
                 void *numbers) {
    size_t width = accessor->width, size = width * scalar_size(accessor->type);
    size_t run = accessor->stride == size ? count : 1;
    char *elements = numbers;
    if (!accessor->data) {
        memset(numbers, 0, count * width * sizeof(float));
    }
    for (size_t i = 0; accessor->data && i < count; i += run) {
        convert(accessor, accessor->data + (first + i) * accessor->stride, run * width, as_floats,
                elements + i * width * sizeof(float));
    }
    for (size_t i = 0; i < accessor->sparse_count; i++) {
        size_t place = (size_t)sparse_index(accessor, i) - first;
        if (place < count) {
            convert(accessor, accessor->sparse_values + i * size, width, as_floats,
                    elements + place * width * sizeof(float));
        }
    }
}

float *gltf_read_floats(gltf_document *document, const gltf_accessor *accessor) {
    size_t count = accessor->count * accessor->width;
    float *numbers = count ? gltf_allocate(document, count, sizeof *numbers) : NULL;
    if (numbers) {
        gltf_unpack(accessor, 0, accessor->count, true, numbers);
    }
    for (size_t i = 0; numbers && i < count; i++) {
        if (!isfinite(numbers[i])) {
            gltf_fail(document, "an accessor holds %g, which is not a finite number", numbers[i]);
        }
    }
    return numbers;
}
