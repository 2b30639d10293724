// Bringing triangles, and the boxes around them, into a face's coordinates and view.
#ifndef SCAPHE_TRACE_KERNEL_TRIANGLES_H
#define SCAPHE_TRACE_KERNEL_TRIANGLES_H

#include "trace/kernel/boxes.h"

// Sixteen triangles, in a face's coordinates.
typedef struct casters {
    light_boxes seen;
    cluster in_face;
    float largest[3][LANES]; // coordinate along each axis, in magnitude
} casters;

INLINE wide place_coordinate(const float row[4], const float point[3][LANES], int lane) {
    return PLACED_SUM(row[0] * wide_load(point[0] + lane), row[1] * wide_load(point[1] + lane),
                      row[2] * wide_load(point[2] + lane), row[3]);
}

static void place_cluster(const local_placement *placement, const cluster *from, cluster *to) {
    FOR_EACH_PART (lane) {
        for (int corner = 0; corner < 3; corner++) {
            for (int axis = 0; axis < 3; axis++) {
                wide_store(to->corner[corner][axis] + lane,
                           place_coordinate(placement->m[axis], from->corner[corner], lane));
            }
        }
    }
}

// `triangles` may be NULL, which means those from `first` on.
INLINE void gather_cluster(const local_soup *soup, const uint32_t *triangles, size_t first,
                           cluster *to) {
    const float *vertices = soup->vertices.data;
    const uint32_t *indices = soup->indices.data;
    _Pragma("GCC unroll 1") for (int corner = 0; corner < 3; corner++) {
        FOR_EACH_PART (lane) {
            const void *points[WIDTH];
            _Pragma("GCC unroll 16") for (int i = 0; i < WIDTH; i++) {
                size_t index = triangles ? triangles[lane + i] : first + (size_t)(lane + i);
                points[i] = vertices + 3 * (size_t)(indices + corner)[3 * index];
            }
            wide xyz[3];
            wide_gather_xyz(points, xyz);
            _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++) {
                wide_store(to->corner[corner][axis] + lane, xyz[axis]);
            }
        }
    }
}

// Returns the lanes that are not wholly behind the light.
//
// A receiver less than the contact radius past the triangle's nearest z cannot be blocked: no axis
// changes faster than z along its ray, so it is as close on every axis to the point that the ray
// meets. That spares a floor from being tested against all that stands on it. Three quarters of the
// radius leaves room for the sum's rounding.
INLINE unsigned project_triangles(const light_face *face, const cluster *in_scene, casters *out) {
    unsigned ahead = 0;
    FOR_EACH_PART (lane) {
        wide corners[3][3];
        extent bounds;
        _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++) {
            _Pragma("GCC unroll 3") for (int i = 0; i < 3; i++) {
                wide value = wide_load(in_scene->corner[i][face->axis[axis]] + lane);
                corners[i][axis] = axis == 2 ? value * face->z_sign : value;
                wide_store(out->in_face.corner[i][axis] + lane, corners[i][axis]);
            }
            wide a = corners[0][axis], b = corners[1][axis], c = corners[2][axis];
            bounds.low[axis] = wide_min(wide_min(a, b), c);
            bounds.high[axis] = wide_max(wide_max(a, b), c);
            wide_store(out->largest[axis] + lane, wide_max(-bounds.low[axis], bounds.high[axis]));
        }
        wide in_contact = wide_fma(largest_coordinate(&bounds), wide_splat(0.75F * face->contact),
                                   wide_splat(-UNDERFLOW_ERROR));
        ahead |= project_caster(face, (const wide(*)[3])corners, 3, &bounds,
                                bounds.low[2] + in_contact, &out->seen, lane);
    }
    return ahead;
}

// `placement` may be NULL.
INLINE extent child_extents(const light_face *face, const box_node *node,
                            const local_placement *placement, int lane) {
    extent bounds;
    _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++) {
        bounds.low[axis] = wide_load(node->low[face->axis[axis]] + lane);
        bounds.high[axis] = wide_load(node->high[face->axis[axis]] + lane);
    }
    for (int axis = 0; placement && axis < 3; axis++) {
        const float *row = placement->m[face->axis[axis]];
        wide least[3], most[3];
        for (int i = 0; i < 3; i++) {
            wide low = row[i] * wide_load(node->low[i] + lane);
            wide high = row[i] * wide_load(node->high[i] + lane);
            least[i] = wide_min(low, high);
            most[i] = wide_max(low, high);
        }
        bounds.low[axis] = PLACED_SUM(least[0], least[1], least[2], row[3]);
        bounds.high[axis] = PLACED_SUM(most[0], most[1], most[2], row[3]);
    }
    wide low = bounds.low[2] * face->z_sign, high = bounds.high[2] * face->z_sign;
    bounds.low[2] = wide_min(low, high);
    bounds.high[2] = wide_max(low, high);
    return bounds;
}

// Returns the children that are not wholly behind the light.
INLINE unsigned project_children(const light_face *face, const box_node *node,
                                 const local_placement *placement, light_boxes *seen) {
    unsigned ahead = 0;
    FOR_EACH_PART (lane) {
        extent bounds = child_extents(face, node, placement, lane);

        // Four corners are enough, since u does not depend on y, nor v on x.
        const wide *low = bounds.low, *high = bounds.high;
        const wide corners[4][3] = {{low[0], low[1], low[2]},
                                    {high[0], high[1], low[2]},
                                    {low[0], low[1], high[2]},
                                    {high[0], high[1], high[2]}};
        ahead |= project_caster(face, corners, 4, &bounds, low[2], seen, lane);
    }
    return ahead & node->used;
}

#endif
