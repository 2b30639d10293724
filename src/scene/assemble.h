// Making meshes from triangles that index shared lists of positions, normals and so on.
#ifndef SCAPHE_SCENE_ASSEMBLE_H
#define SCAPHE_SCENE_ASSEMBLE_H

#include "scene/loader.h"

#define NO_INDEX UINT32_MAX

typedef enum attribute { POSITION, UV, NORMAL, ATTRIBUTE_COUNT } attribute;

// All but the positions may be NULL.
typedef struct vertex_pool {
    size_t count; // of positions
    double *positions;
    float *colours; // one per position
    float *uvs, *normals;
} vertex_pool;

// For each corner of a mesh's triangles, which of the pool's items it has, or NO_INDEX. An
// attribute that goes by position has the same array as POSITION; one that the mesh lacks has NULL.
typedef struct corner_indices {
    uint32_t *of[ATTRIBUTE_COUNT];
} corner_indices;

// Gives vertices to `count` meshes whose `indices` are their corners' of[POSITION], and renumbers
// those. Unused vertices are left out. A lone mesh may take arrays out of the pool.
bool assemble_meshes(scaphe_tracer *tracer, vertex_pool *pool, const corner_indices *corners,
                     scene_mesh *meshes, size_t count);
void free_pool(vertex_pool *pool);

#endif
