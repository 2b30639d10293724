// Boxes around meshes. Every vertex counts, so readers leave none unused.
#ifndef SCAPHE_SCENE_BOUNDS_H
#define SCAPHE_SCENE_BOUNDS_H

#include "core/vec3.h"
#include "scene/scene.h"

scene_bounds empty_bounds(void);

static inline vec3d bounds_middle(const scene_bounds *bounds) {
    return vec3d_scale(vec3d_add(vec3d_load(bounds->low), vec3d_load(bounds->high)), 0.5);
}

static inline vec3d bounds_half_size(const scene_bounds *bounds) {
    return vec3d_scale(vec3d_sub(vec3d_load(bounds->high), vec3d_load(bounds->low)), 0.5);
}

static inline void widen_by_point(scene_bounds *bounds, const double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = point[axis] < bounds->low[axis] ? point[axis] : bounds->low[axis];
        bounds->high[axis] = point[axis] > bounds->high[axis] ? point[axis] : bounds->high[axis];
    }
}

// `placement` may be NULL.
void widen_by_points(scene_bounds *bounds, const double *points, size_t count,
                     const scaphe_placement *placement);

// Of the box around the mesh before it is placed.
void find_box_corners(const scene_mesh *mesh, double corners[8 * 3]);

void widen_by_mesh(scene_bounds *bounds, const scene_mesh *mesh);
void measure_bounds(loaded_scene *scene);

#endif
