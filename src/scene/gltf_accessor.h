// Typed arrays in a glTF file's buffers.
#ifndef SCAPHE_SCENE_GLTF_ACCESSOR_H
#define SCAPHE_SCENE_GLTF_ACCESSOR_H

#include "scene/gltf_document.h"

// All of it lies within its buffers. A count of 0 means that there is no such accessor.
typedef struct gltf_accessor {
    size_t count, width; // elements, and numbers in each
    scalar_type type;
    bool normalised;
    const char *data; // NULL means zeros
    size_t stride;

    // Elements that replace some of those.
    size_t sparse_count;
    const char *sparse_indices, *sparse_values;
    scalar_type sparse_index_type;
} gltf_accessor;

// The accessor that a member refers to, with between `least_width` and `most_width` numbers in
// each element.
gltf_accessor gltf_find_accessor(gltf_document *document, const json_t *object, const char *key,
                                 size_t least_width, size_t most_width);

// The value that stands for 1.
double gltf_unit_of(const gltf_accessor *accessor);

// Writes `count` packed elements from `first` on, as floats or else as uint32_t.
void gltf_unpack(const gltf_accessor *accessor, size_t first, size_t count, bool as_floats,
                 void *numbers);

// All of its numbers, which must be finite. NULL if there is no such accessor; free the result.
float *gltf_read_floats(gltf_document *document, const gltf_accessor *accessor);

#endif
