#include "trace/casters/mesh_check.h"

#include "core/error.h"
#include "core/points.h"

#include <stdatomic.h>

enum { MAX_TEXTURE_SIDE = 65536 };

// The passes only learn whether there is a fault. Finding the first is left to a plain loop.
typedef struct search {
    const void *subject;
    atomic_bool found;
} search;

static void search_vertices(void *user, size_t first, size_t end) {
    search *faults = user;
    if (!points_are_positions(faults->subject, first, end - first)) {
        faults->found = true;
    }
}

static void search_indices(void *user, size_t first, size_t end) {
    search *faults = user;
    const scaphe_mesh *mesh = faults->subject;
    uint32_t vertex_count = (uint32_t)mesh->vertices.count, found = 0;
    for (size_t i = 3 * first; i < 3 * end; i++) {
        found |= mesh->indices[i] >= vertex_count;
    }
    if (found) {
        faults->found = true;
    }
}

static scaphe_status check_count(size_t index, size_t count, const char *what,
                                 scaphe_error *error) {
    return count <= SCAPHE_MAX_COUNT
               ? SCAPHE_OK
               : failure(error, SCAPHE_BAD_ARGUMENT, "mesh %zu: %zu %s are over the limit of %d",
                         index, count, what, SCAPHE_MAX_COUNT);
}

scaphe_status mesh_check_vertices(job_pool *pool, size_t index, const scaphe_points *vertices,
                                  scaphe_points *checked, scaphe_error *error) {
    char name[80];
    snprintf(name, sizeof name, "mesh %zu: vertices", index);
    scaphe_status status = points_resolve(vertices, 3, name, checked, error);
    status = status ? status : check_count(index, checked->count, "vertices", error);
    if (status) {
        return status;
    }
    search faults = {checked, false};
    job_pool_run_ranges(pool, checked->count, search_vertices, &faults);
    for (size_t i = 0, end = faults.found ? checked->count : 0; i < end; i++) {
        double point[3];
        point_read(checked, i, point);
        if (!is_position(point)) {
            snprintf(name, sizeof name, "mesh %zu: vertex %zu", index, i);
            return bad_position(name, point, error);
        }
    }
    return SCAPHE_OK;
}

static scaphe_status check_triangles(job_pool *pool, size_t index, const scaphe_mesh *mesh,
                                     scaphe_error *error) {
    scaphe_status status = check_count(index, mesh->triangle_count, "triangles", error);
    if (status) {
        return status;
    }
    if (!mesh->indices) {
        return mesh->triangle_count <= mesh->vertices.count / 3
                   ? SCAPHE_OK
                   : failure(error, SCAPHE_BAD_ARGUMENT,
                             "mesh %zu: with no indices, %zu triangles need %zu vertices, not %zu",
                             index, mesh->triangle_count, 3 * mesh->triangle_count,
                             mesh->vertices.count);
    }
    search faults = {mesh, false};
    job_pool_run_ranges(pool, mesh->triangle_count, search_indices, &faults);
    for (size_t i = 0, end = faults.found ? 3 * mesh->triangle_count : 0; i < end; i++) {
        if (mesh->indices[i] >= mesh->vertices.count) {
            return failure(error, SCAPHE_BAD_ARGUMENT,
                           "mesh %zu: triangle %zu: there is no vertex %lu; the mesh has %zu",
                           index, i / 3, (unsigned long)mesh->indices[i], mesh->vertices.count);
        }
    }
    return SCAPHE_OK;
}

scaphe_status mesh_check_placements(size_t index, const scaphe_placement *placements, size_t count,
                                    scaphe_error *error) {
    if (count && !placements) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "mesh %zu: the placement count is %zu, but the placements are NULL", index,
                       count);
    }
    scaphe_status status = check_count(index, count, "placements", error);
    for (size_t i = 0; !status && i < 3 * count; i++) {
        const double *row = placements[i / 3].m[i % 3];
        if (!is_finite_vector(row) || !isfinite(row[3])) {
            return failure(error, SCAPHE_BAD_ARGUMENT, "mesh %zu: placement %zu is not finite",
                           index, i / 3);
        }
    }
    return status;
}

static scaphe_status check_uvs(size_t index, scaphe_mesh *mesh, scaphe_error *error) {
    char name[80];
    snprintf(name, sizeof name, "mesh %zu: the cut-out's uvs", index);
    scaphe_points *uvs = &mesh->cutout.uvs;
    scaphe_status status = points_resolve(uvs, 2, name, uvs, error);
    if (!status && uvs->count != mesh->vertices.count) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "%s: there are %zu for %zu vertices", name,
                       uvs->count, mesh->vertices.count);
    }
    for (size_t i = 0; !status && i < uvs->count; i++) {
        double uv[3] = {point_coordinate(uvs, i, 0), point_coordinate(uvs, i, 1), 0};
        if (!is_position(uv)) {
            snprintf(name, sizeof name, "mesh %zu: the uv of vertex %zu", index, i);
            return bad_position(name, uv, error);
        }
    }
    return status;
}

static scaphe_status check_cutout(size_t index, scaphe_mesh *mesh, scaphe_error *error) {
    scaphe_cutout *cutout = &mesh->cutout;
    if (!cutout->width || !cutout->height || cutout->width > MAX_TEXTURE_SIDE ||
        cutout->height > MAX_TEXTURE_SIDE) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "mesh %zu: the cut-out's width and height must be from 1 to %d, not %lux%lu",
                       index, MAX_TEXTURE_SIDE, (unsigned long)cutout->width,
                       (unsigned long)cutout->height);
    }
    if (!(cutout->cutoff >= 0)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "mesh %zu: the cutoff must be above 0, not %g",
                       index, cutout->cutoff);
    }
    if ((unsigned)cutout->wrap_u > SCAPHE_WRAP_MIRROR ||
        (unsigned)cutout->wrap_v > SCAPHE_WRAP_MIRROR) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "mesh %zu: the cut-out's wrap mode is unknown",
                       index);
    }
    cutout->stride = cutout->stride ? cutout->stride : 1;
    cutout->cutoff = cutout->cutoff ? cutout->cutoff : 0.5F;
    return check_uvs(index, mesh, error);
}

scaphe_status mesh_check(job_pool *pool, size_t index, const scaphe_mesh *mesh,
                         scaphe_mesh *checked, scaphe_error *error) {
    *checked = *mesh;
    scaphe_status status =
        mesh_check_vertices(pool, index, &mesh->vertices, &checked->vertices, error);
    if (!status) {
        status = check_triangles(pool, index, checked, error);
    }
    if (!status) {
        status = mesh_check_placements(index, mesh->placements, mesh->placement_count, error);
    }
    return status || !mesh->cutout.alpha ? status : check_cutout(index, checked, error);
}
