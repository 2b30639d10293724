// The GLB file in which checked primitives go to Assimp.
//
// Assimp misreads integers and sparse data in most attributes, flips texture coordinates, and
// regroups joints by bone. So it gets packed floats, and all but positions and normals travel as
// colour sets, which it leaves alone.
#ifndef SCAPHE_SCENE_GLTF_BATCH_H
#define SCAPHE_SCENE_GLTF_BATCH_H

#include "scene/gltf_primitive.h"

#include <assimp/mesh.h>

// Assimp 5.2 loses the 32-bit indices of a Draco mesh, which only larger ones than this need.
enum { NARROW_DRACO_VERTICES = 1 << 16 };

// Compressed data cannot be turned into floats beforehand.
bool gltf_batch_can_carry(gltf_stream stream, scalar_type compressed_type);

// Each primitive becomes one of Assimp's meshes, in order. Free `begin`; NULL means no memory.
span gltf_write_batch(const gltf_primitive *primitives, size_t count);

typedef struct gltf_decoded_stream {
    const float *elements; // NULL if it went missing
    size_t step;           // floats from one to the next
    float scale;           // what they must be multiplied by
} gltf_decoded_stream;

gltf_decoded_stream gltf_batch_stream(const gltf_primitive *primitive, const struct aiMesh *mesh,
                                      gltf_stream stream);

#endif
