// A glTF file's JSON and buffers, behind getters that check whatever they hand out.
//
// The first failure sticks in `status`. After it the getters return harmless values, so a caller
// can read a whole object and then look once. Any object may be NULL, and then has no members.
#ifndef SCAPHE_SCENE_GLTF_DOCUMENT_H
#define SCAPHE_SCENE_GLTF_DOCUMENT_H

#include "scene/binary.h"
#include "scene/loader.h"

#include <jansson.h>

#define GLTF_NONE SIZE_MAX

typedef struct gltf_document {
    loader *load;
    scaphe_status status;
    json_t *root;
    span binary_chunk;
    input *buffers; // each is opened when it is first needed
    size_t budget;  // how many more bytes the file may be expanded to
} gltf_document;

// Close the document after a failure too.
void gltf_open(loader *load, gltf_document *document);
void gltf_close(gltf_document *document);

PRINTF_LIKE(2, 3) void gltf_fail(gltf_document *document, const char *format, ...);

// Notes a failure if `memory` is NULL, and returns it.
void *gltf_require(gltf_document *document, void *memory);

// Adds a zeroed item to an array. NULL if memory runs out.
void *gltf_push(gltf_document *document, array *list, size_t item_size);

// Accessors may overlap or have no data, so a small file can ask for any amount of memory.
bool gltf_spend(gltf_document *document, size_t count, size_t item_size);

// Zeroed, and paid for from the budget. NULL after any failure.
void *gltf_allocate(gltf_document *document, size_t count, size_t item_size);

// NULL if the member is absent.
json_t *gltf_member(gltf_document *document, const json_t *object, const char *key, json_type type);
json_t *gltf_extension(gltf_document *document, const json_t *object, const char *name);
const char *gltf_text(gltf_document *document, const json_t *object, const char *key); // or ""
double gltf_number(gltf_document *document, const json_t *object, const char *key, double fallback);
size_t gltf_count(gltf_document *document, const json_t *object, const char *key, size_t fallback);

// Leaves `numbers` as they are, and returns false, if the member is absent.
bool gltf_numbers(gltf_document *document, const json_t *object, const char *key, double *numbers,
                  size_t count);

// One of the root's arrays, such as "nodes".
json_t *gltf_list(gltf_document *document, const char *name);

// Checks that `value` is the index of an object in `list`. GLTF_NONE if it is not, or is NULL.
size_t gltf_index(gltf_document *document, const json_t *value, const json_t *list,
                  const char *noun);

// The object in one of the root's arrays that a member refers to, or NULL if the member is absent.
json_t *gltf_follow(gltf_document *document, const json_t *object, const char *key,
                    const char *list_name);

// The bytes of the buffer view that `object` refers to; and its stride, if it has one.
span gltf_view(gltf_document *document, const json_t *object, size_t *stride);

// The contents of a `data:` URI, or else the file name that the URI stands for. Free `begin`.
span gltf_decode_uri(gltf_document *document, const char *uri, bool *is_data);

#endif
