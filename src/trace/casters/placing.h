// Standing copies of meshes in a scene. What can fail comes first, and changes nothing if it does.
#ifndef SCAPHE_TRACE_CASTERS_PLACING_H
#define SCAPHE_TRACE_CASTERS_PLACING_H

#include "trace/casters/scene.h"

// Checks a mesh's placements against its bounds, and makes room to store them.
scaphe_status placing_accept(scaphe_scene *scene, size_t mesh, const scaphe_placement *placements,
                             size_t count, scaphe_error *error);

// Make room for the copies that the placement counts ask for, of prepared or of moving meshes.
scaphe_status placing_reserve_instances(scaphe_scene *scene, scaphe_error *error);
scaphe_status placing_reserve_copies(scaphe_scene *scene, scaphe_error *error);

void placing_store(mesh_record *mesh, const scaphe_placement *placements, size_t count);

// Bring the scene up to date with the stored placements.
void placing_update_instances(job_pool *pool, scaphe_scene *scene);
void placing_update_copies(job_pool *pool, scaphe_scene *scene);
void placing_update_copied_vertices(job_pool *pool, scaphe_scene *scene, size_t mesh);

#endif
