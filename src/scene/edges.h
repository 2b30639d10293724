// How a scene's triangles are joined.
#ifndef SCAPHE_SCENE_EDGES_H
#define SCAPHE_SCENE_EDGES_H

#include "scene/scene.h"

// Corners in one place count as one, across all meshes that stand in the same places. Each placed
// copy is counted.
typedef struct edge_census {
    size_t vertices;
    size_t edges;
    size_t open_edges;          // with one triangle
    size_t non_manifold_edges;  // with more than two
    size_t collapsed_triangles; // with two corners in one place; they have no edges
} edge_census;

scaphe_status count_edges(scaphe_tracer *tracer, const loaded_scene *scene, edge_census *census,
                          scaphe_error *error);

#endif
