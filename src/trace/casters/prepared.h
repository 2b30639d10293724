// Triangles that do not move, in compact clusters of 16 under a hierarchy.
#ifndef SCAPHE_TRACE_CASTERS_PREPARED_H
#define SCAPHE_TRACE_CASTERS_PREPARED_H

#include "trace/casters/hierarchy.h"
#include "trace/casters/soup.h"

typedef struct cluster {
    alignas(64) float corner[3][3][LANES]; // [corner][axis][triangle]
} cluster;

typedef struct prepared_mesh {
    box_node *nodes; // NULL if there is no triangle
    cluster *clusters;
    uint32_t (*cutouts)[LANES]; // NULL if the scene has none
    size_t triangle_count;      // the last cluster is filled up with copies
    box bounds;
} prepared_mesh;

// After a failure, the mesh must still be released.
scaphe_status prepared_mesh_build(const scaphe_allocator *allocator, job_pool *pool,
                                  const local_soup *soup, prepared_mesh *mesh, scaphe_error *error);
void prepared_mesh_release(const scaphe_allocator *allocator, prepared_mesh *mesh);

// The same in scratch memory, for a soup that is not empty. With no base, it only measures.
void prepared_mesh_carve(job_pool *pool, const local_soup *soup, carver *from, prepared_mesh *mesh);

#endif
