// Cut-outs: which rays meet a triangle where its texture is solid.
#ifndef SCAPHE_TRACE_KERNEL_HOLES_H
#define SCAPHE_TRACE_KERNEL_HOLES_H

#include "trace/kernel/receivers.h"
#include "trace/rule.h"

// For magnitudes below 2^51.
INLINE precise whole_part(precise value) {
    precise nearest = (value + 0x1.8p52) - 0x1.8p52;
    return nearest - (precise)((nearest > value) & (precise_bits)precise_splat(1));
}

// Any coordinate gives some texel, even one that is not a number.
INLINE precise texel_along(precise coordinate, uint32_t size, scaphe_wrap wrap) {
    coordinate = (precise)((precise_bits)coordinate & (precise_abs(coordinate) < 0x1p50));
    if (wrap == SCAPHE_WRAP_REPEAT) {
        coordinate -= whole_part(coordinate);
    } else if (wrap == SCAPHE_WRAP_MIRROR) {
        coordinate = precise_abs(coordinate - 2 * whole_part(coordinate / 2 + 0.5));
    }
    precise texel = precise_max(coordinate * (double)size, precise_splat(0));
    return whole_part(-precise_max(-texel, precise_splat(1.0 - size)));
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
    // across from it. So their sum, and their sums with u and with v, are linear in its offset from
    // the first corner: three slopes and a start for each.
    double sums[3][4] = {{0}};
    for (int k = 0; k < 3; k++) {
        const double *start = corner[(k + 1) % 3], *end = corner[(k + 2) % 3];
        double ray[3], edge[3], plane[4] = {0};
        for (int axis = 0; axis < 3; axis++) {
            ray[axis] = face->is_sun ? light[axis] : light[axis] - start[axis];
            edge[axis] = end[axis] - start[axis];
        }
        for (int axis = 0; axis < 3; axis++) {
            int j = (axis + 1) % 3, l = (axis + 2) % 3;
            plane[axis] = ray[j] * edge[l] - ray[l] * edge[j];
            plane[3] += k ? 0 : plane[axis] * (corner[0][axis] - start[axis]);
        }
        for (int i = 0; i < 4; i++) {
            sums[0][i] += plane[i] * cutout->uv[k][0];
            sums[1][i] += plane[i] * cutout->uv[k][1];
            sums[2][i] += plane[i];
        }
    }
    const cutout_texture *texture = cutout->texture;
    float texels[2][LANES];
    for (int lane = 0; lane < LANES; lane += PRECISE_WIDTH) {
        if (!(lanes >> lane & ((1U << PRECISE_WIDTH) - 1))) {
            continue;
        }
        precise offset[3], values[3];
        _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++) {
            offset[axis] = precise_load(position[axis] + lane) * sign[axis] - corner[0][axis];
        }
        _Pragma("GCC unroll 3") for (int i = 0; i < 3; i++) {
            values[i] = (offset[0] * sums[i][0] + offset[1] * sums[i][1]) +
                        (offset[2] * sums[i][2] + sums[i][3]);
        }
        _Pragma("GCC unroll 2") for (int i = 0; i < 2; i++) {
            precise_store(texels[i] + lane,
                          texel_along(values[i] / values[2], texture->size[i], texture->wrap[i]));
        }
    }
    unsigned solid = 0;
    FOR_EACH_BIT (lane, lanes) {
        solid |=
            (unsigned)is_solid_texel(texture, (uint32_t)texels[0][lane], (uint32_t)texels[1][lane])
            << lane;
    }
    return solid;
}

#endif
