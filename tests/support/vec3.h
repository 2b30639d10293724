// Points from vectors.
#ifndef SCAPHE_SUPPORT_VEC3_H
#define SCAPHE_SUPPORT_VEC3_H

#include "core/vec3.h"

// The point with weights u and v on the second and third corners.
static inline vec3d vec3d_on_triangle(const vec3d corners[3], double u, double v) {
    vec3d on_edge = vec3d_along(corners[0], vec3d_sub(corners[1], corners[0]), u);
    return vec3d_along(on_edge, vec3d_sub(corners[2], corners[0]), v);
}

static inline scaphe_points vec3d_points(const vec3d *points, size_t count) {
    return (scaphe_points){.data = points, .count = count, .type = SCAPHE_FLOAT64};
}

#endif
