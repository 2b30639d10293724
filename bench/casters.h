// The triangles that both sides are given.
#ifndef SCAPHE_BENCH_CASTERS_H
#define SCAPHE_BENCH_CASTERS_H

#include "bench.h"

// The meshes own their arrays, except for the alpha of cut-outs. Vertices and texture coordinates
// are packed floats. `moving` marks those that the moving case renews.
typedef struct caster_list {
    scaphe_mesh *meshes;
    size_t count;
} caster_list;

// Adds one mesh that holds every placed copy of all the parts, which must be indexed and packed.
// It takes `moving` and the cut-out from the first.
void casters_add_joined(caster_list *list, const scaphe_mesh *parts, size_t part_count);

// Adds a copy that keeps its placements.
void casters_add(caster_list *list, const scaphe_mesh *mesh);

void casters_free(caster_list *list);

// Counts each placed copy.
size_t casters_triangle_count(const caster_list *list);

// In world space. `copy` is ignored for a mesh with no placements.
void caster_corners(const scaphe_mesh *mesh, size_t copy, size_t triangle, vec3d corners[3]);

// For the static case, every mesh is prepared.
scaphe_scene *casters_create_scene(scaphe_tracer *tracer, const caster_list *list, bool moving);

// Hands over the vertices of each moving mesh, or its placements if it has some.
void casters_renew_scene(scaphe_tracer *tracer, const caster_list *list, scaphe_scene *scene);

#endif
