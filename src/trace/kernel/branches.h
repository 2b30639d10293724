// Stepping through the hierarchies over a scene's instances and prepared meshes.
#ifndef SCAPHE_TRACE_KERNEL_BRANCHES_H
#define SCAPHE_TRACE_KERNEL_BRANCHES_H

#include "trace/kernel/frusta.h"

// A node of the scene's hierarchy, or a cluster. `copy` is NULL among the nodes over the instances.
typedef struct branch {
    const instance *copy;
    uint32_t index;
    bool is_cluster;
} branch;

// A prepared cluster in the scene's coordinates, which are put in `placed` if need be.
INLINE const cluster *placed_cluster(const instance *copy, uint32_t index, cluster *placed,
                                     unsigned *lanes) {
    const prepared_mesh *mesh = copy->mesh;
    *lanes = first_lanes(mesh->triangle_count - (size_t)index * LANES);
    if (!copy->is_placed) {
        return &mesh->clusters[index];
    }
    place_cluster(&copy->placement, &mesh->clusters[index], placed);
    return placed;
}

INLINE const box_node *node_at(const scaphe_scene *scene, branch at) {
    return at.copy ? &at.copy->mesh->nodes[at.index] : &scene->instance_nodes[at.index];
}

INLINE branch child_at(const scaphe_scene *scene, branch at, const box_node *node, unsigned lane) {
    bool is_leaf = node->leaves >> lane & 1;
    return is_leaf && !at.copy ? (branch){&scene->instances[node->child[lane]]}
                               : (branch){at.copy, node->child[lane], is_leaf};
}

// Returns the children that may shadow anything in `targets`.
INLINE unsigned see_children(const light_face *face, branch at, const box_node *node,
                             light_box targets, light_boxes *seen) {
    unsigned ahead = at.copy && at.copy->is_placed
                         ? project_children(face, node, &at.copy->placement, seen)
                         : project_children(face, node, NULL, seen);
    return ahead & casters_reaching(seen, targets);
}

// Returns the triangles that are not wholly behind the eye.
INLINE unsigned see_cluster(const light_face *face, branch at, frusta *shadows) {
    cluster placed;
    unsigned lanes;
    const cluster *in_scene = placed_cluster(at.copy, at.index, &placed, &lanes);
    shadows->cutouts = at.copy->mesh->cutouts ? at.copy->mesh->cutouts[at.index] : NULL;
    return lanes & project_triangles(face, in_scene, &shadows->of);
}

#endif
