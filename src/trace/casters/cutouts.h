// The holes in a scene's triangles.
#ifndef SCAPHE_TRACE_CASTERS_CUTOUTS_H
#define SCAPHE_TRACE_CASTERS_CUTOUTS_H

#include "core/jobs.h"

typedef struct cutout_texture {
    uint8_t *solid; // a bit per texel; meshes with the same texture share it
    bool owns_bits;
    uint32_t size[2];
    scaphe_wrap wrap[2];
} cutout_texture;

typedef struct cutout_triangle {
    float uv[3][2];
    const cutout_texture *texture; // NULL if the triangle lies wholly on solid texels
} cutout_triangle;

typedef struct cutout_table {
    cutout_texture *textures;
    size_t texture_count;
    cutout_triangle *triangles; // mesh by mesh, from place 1: 0 stands for opaque. NULL if none
} cutout_table;

static inline bool is_solid_texel(const cutout_texture *texture, uint32_t x, uint32_t y) {
    size_t texel = (size_t)y * texture->size[0] + x;
    return texture->solid[texel / 8] >> texel % 8 & 1;
}

// The meshes have passed mesh_check. After a failure, the table must still be released.
scaphe_status cutout_table_build(const scaphe_allocator *allocator, job_pool *pool,
                                 const scaphe_mesh *meshes, size_t mesh_count, cutout_table *table,
                                 scaphe_error *error);
void cutout_table_release(const scaphe_allocator *allocator, cutout_table *table);

#endif
