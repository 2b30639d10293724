// Validating what the host says of its meshes.
#ifndef SCAPHE_TRACE_CASTERS_MESH_CHECK_H
#define SCAPHE_TRACE_CASTERS_MESH_CHECK_H

#include "core/jobs.h"

// Each takes the mesh's index, for the message. `checked` is a copy with its defaults filled in.
scaphe_status mesh_check(job_pool *pool, size_t index, const scaphe_mesh *mesh,
                         scaphe_mesh *checked, scaphe_error *error);
scaphe_status mesh_check_vertices(job_pool *pool, size_t index, const scaphe_points *vertices,
                                  scaphe_points *checked, scaphe_error *error);
scaphe_status mesh_check_placements(size_t index, const scaphe_placement *placements, size_t count,
                                    scaphe_error *error);

static inline size_t mesh_vertex_index(const scaphe_mesh *mesh, size_t corner) {
    return mesh->indices ? mesh->indices[corner] : corner;
}

#endif
