#include "trace/casters/soup.h"

#include "core/error.h"
#include "core/points.h"

scaphe_status local_soup_resize(const scaphe_allocator *allocator, local_soup *soup, soup_size size,
                                bool with_cutouts, scaphe_error *error) {
    if (size.vertices > SCAPHE_MAX_COUNT || size.triangles > SCAPHE_MAX_COUNT) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "%zu triangles with %zu vertices are over the limit of %d for each",
                       size.triangles, size.vertices, SCAPHE_MAX_COUNT);
    }
    if (!buffer_grow(allocator, &soup->vertices, size.vertices + 1, sizeof(float[3])) ||
        !buffer_grow(allocator, &soup->indices, size.triangles, sizeof(uint32_t[3])) ||
        !buffer_grow(allocator, &soup->cutouts, with_cutouts ? size.triangles : 0,
                     sizeof(uint32_t))) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for %zu triangles",
                       size.triangles);
    }
    soup->size = size;
    return SCAPHE_OK;
}

void local_soup_release(const scaphe_allocator *allocator, local_soup *soup) {
    memory_release(allocator, soup->vertices.data);
    memory_release(allocator, soup->indices.data);
    memory_release(allocator, soup->cutouts.data);
    *soup = (local_soup){0};
}

typedef struct vertex_copy {
    const scaphe_points *from;
    const double *origin;
    float *to;
} vertex_copy;

static void copy_vertices(void *user, size_t first, size_t end) {
    const vertex_copy *copy = user;
    points_to_local(copy->from, first, end - first, copy->origin, copy->to + 3 * first);
}

void local_soup_write_vertices(job_pool *pool, local_soup *soup, soup_size start,
                               const scaphe_points *vertices, const double origin[3]) {
    vertex_copy copy = {vertices, origin, (float *)soup->vertices.data + 3 * start.vertices};
    job_pool_run_ranges(pool, vertices->count, copy_vertices, &copy);
}

typedef struct triangle_copy {
    local_soup *soup;
    soup_size start;
    const uint32_t *indices;
    const cutout_table *table;
    uint32_t first_cutout;
} triangle_copy;

static void copy_triangles(void *user, size_t first, size_t end) {
    const triangle_copy copy = *(triangle_copy *)user;
    uint32_t *indices = (uint32_t *)copy.soup->indices.data + 3 * copy.start.triangles;
    for (size_t i = 3 * first; i < 3 * end; i++) {
        indices[i] = (uint32_t)(copy.start.vertices + (copy.indices ? copy.indices[i] : i));
    }
    uint32_t *cutouts = copy.soup->cutouts.data;
    for (size_t i = first; cutouts && i < end; i++) {
        uint32_t place = copy.first_cutout + (uint32_t)i;
        bool has_holes = copy.first_cutout && copy.table->triangles[place].texture;
        cutouts[copy.start.triangles + i] = has_holes ? place : 0;
    }
}

void local_soup_write_triangles(job_pool *pool, local_soup *soup, soup_size start,
                                const scaphe_mesh *mesh, const cutout_table *table,
                                uint32_t first_cutout) {
    triangle_copy copy = {soup, start, mesh->indices, table, first_cutout};
    job_pool_run_ranges(pool, mesh->triangle_count, copy_triangles, &copy);
}
