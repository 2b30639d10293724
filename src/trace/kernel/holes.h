// Cut-outs: which rays meet a triangle where its texture is solid.
#ifndef SCAPHE_TRACE_KERNEL_HOLES_H
#define SCAPHE_TRACE_KERNEL_HOLES_H

#include "trace/kernel/receivers.h"
#include "trace/rule.h"

INLINE size_t texel_along(double coordinate, uint32_t size, scaphe_wrap wrap) {
    if (!(fabs(coordinate) < 0x1p50)) {
        return 0;
    }
    if (wrap != SCAPHE_WRAP_CLAMP) {
        int64_t whole = (int64_t)coordinate;
        whole -= (double)whole > coordinate;
        coordinate -= (double)whole;
        if (wrap == SCAPHE_WRAP_MIRROR && whole & 1) {
            coordinate = 1 - coordinate;
        }
    }
    double texel = coordinate * size, last = size - 1;
    return (size_t)(int64_t)(texel > 0 ? texel < last ? texel : last : 0);
}

// Plain doubles, in the scene's own axes, so that every face and instruction set picks alike.
static unsigned solid_lanes(const light_face *face, const triangle *caster,
                            const cutout_triangle *cutout, const receiver_rows *rows,
                            unsigned lanes) {
    double corner[3][3], light[3], sign[3];
    const float *position[3];
    for (int i = 0; i < 3; i++) {
        int axis = face->axis[i];
        sign[axis] = i == 2 ? face->z_sign : 1;
        light[axis] = face->light[i] * sign[axis];
        position[axis] = rows->position[i];
        for (int k = 0; k < 3; k++) {
            corner[k][axis] = caster->corner[k][i] * sign[axis];
        }
    }

    // Each corner's weight is the receiver's distance from the plane through the light and the edge
    // across from it.
    double planes[3][3];
    for (int k = 0; k < 3; k++) {
        const double *start = corner[(k + 1) % 3], *end = corner[(k + 2) % 3];
        double ray[3], edge[3];
        for (int axis = 0; axis < 3; axis++) {
            ray[axis] = face->is_sun ? light[axis] : light[axis] - start[axis];
            edge[axis] = end[axis] - start[axis];
        }
        for (int axis = 0; axis < 3; axis++) {
            int j = (axis + 1) % 3, l = (axis + 2) % 3;
            planes[k][axis] = ray[j] * edge[l] - ray[l] * edge[j];
        }
    }
    const cutout_texture *texture = cutout->texture;
    unsigned solid = 0;
    FOR_EACH_BIT (lane, lanes) {
        double total = 0, u = 0, v = 0;
        for (int k = 0; k < 3; k++) {
            double weight = 0;
            for (int axis = 0; axis < 3; axis++) {
                weight += planes[k][axis] *
                          (position[axis][lane] * sign[axis] - corner[(k + 1) % 3][axis]);
            }
            total += weight;
            u += weight * cutout->uv[k][0];
            v += weight * cutout->uv[k][1];
        }
        size_t texel =
            texel_along(v / total, texture->size[1], texture->wrap[1]) * texture->size[0] +
            texel_along(u / total, texture->size[0], texture->wrap[0]);
        solid |= (texture->solid[texel / 8] >> texel % 8 & 1U) << lane;
    }
    return solid;
}

#endif
