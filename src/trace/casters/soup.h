// Indexed triangles in local floats: all that moving meshes are, and what prepared ones are made
// of.
#ifndef SCAPHE_TRACE_CASTERS_SOUP_H
#define SCAPHE_TRACE_CASTERS_SOUP_H

#include "core/jobs.h"
#include "core/memory.h"
#include "trace/casters/cutouts.h"

typedef struct soup_size {
    size_t vertices, triangles;
} soup_size;

typedef struct local_soup {
    soup_size size;
    buffer vertices; // float[3] each, and one to spare, so that each can be read as four floats
    buffer indices;  // uint32_t[3] each
    buffer cutouts;  // uint32_t each: its place in the cutout_table. Empty if the scene has none
} local_soup;

// Sets the size and keeps the contents. A failure changes neither.
scaphe_status local_soup_resize(const scaphe_allocator *allocator, local_soup *soup, soup_size size,
                                bool with_cutouts, scaphe_error *error);
void local_soup_release(const scaphe_allocator *allocator, local_soup *soup);

// These take what mesh_check has passed, and write it from `start` on.
void local_soup_write_vertices(job_pool *pool, local_soup *soup, soup_size start,
                               const scaphe_points *vertices, const double origin[3]);
void local_soup_write_triangles(job_pool *pool, local_soup *soup, soup_size start,
                                const scaphe_mesh *mesh, const cutout_table *table,
                                uint32_t first_cutout);

static inline const float *local_soup_corner(const local_soup *soup, size_t triangle, int corner) {
    const uint32_t *indices = soup->indices.data;
    return (const float *)soup->vertices.data + 3 * (size_t)indices[3 * triangle + corner];
}

#endif
