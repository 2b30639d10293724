// The triangles of glTF meshes: checked here, and decoded by Assimp.
#ifndef SCAPHE_SCENE_GLTF_PRIMITIVE_H
#define SCAPHE_SCENE_GLTF_PRIMITIVE_H

#include "scene/gltf_accessor.h"
#include "scene/gltf_material.h"

// What each vertex may have. STREAM_NUMBER is its place in the file's accessors.
typedef enum gltf_stream {
    STREAM_POSITION,
    STREAM_NORMAL,
    STREAM_UV,
    STREAM_COLOUR,
    STREAM_JOINTS,
    STREAM_MORE_JOINTS,
    STREAM_WEIGHTS,
    STREAM_MORE_WEIGHTS,
    STREAM_NUMBER,
    STREAM_COUNT,
} gltf_stream;

typedef struct gltf_primitive {
    const json_t *json;
    size_t mesh; // in the file
    gltf_material look;
    gltf_accessor streams[STREAM_COUNT], index_list;
    size_t mode, triangle_count;
    size_t first_vertex, vertex_count;   // the stretch of the streams that the triangles use
    span compressed;                     // by Draco
    size_t compressed_ids[STREAM_COUNT]; // GLTF_NONE for a stream that is not compressed

    // Once decoded: the mesh, in its own coordinates and with no unused vertex, and four floats a
    // vertex for each stream from STREAM_JOINTS on.
    scene_mesh shape;
    float *extras[STREAM_COUNT];
    const char *fault;
} gltf_primitive;

// Returns false for points and lines, and after a failure.
bool gltf_check_primitive(gltf_document *document, const json_t *json, size_t mesh, bool skinned,
                          gltf_image *images, gltf_primitive *primitive);

void gltf_decode_primitives(gltf_document *document, gltf_primitive *primitives, size_t count);
void gltf_free_primitive(gltf_primitive *primitive);

#endif
