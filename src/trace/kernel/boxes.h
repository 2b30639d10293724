// Rectangles in a face's view: testing 16 at once, and projecting casters to them.
#ifndef SCAPHE_TRACE_KERNEL_BOXES_H
#define SCAPHE_TRACE_KERNEL_BOXES_H

#include "trace/job.h"
#include "trace/simd/wide.h"

// A bit for each of the first `count` lanes, or for all of them.
INLINE unsigned first_lanes(size_t count) {
    return (1U << min_size(LANES, count)) - 1;
}

typedef struct wide_box {
    wide low_u, low_v, high_u, high_v, z;
} wide_box;

INLINE wide_box wide_box_load(const light_boxes *boxes, int lane) {
    return (wide_box){wide_load(boxes->low_u + lane), wide_load(boxes->low_v + lane),
                      wide_load(boxes->high_u + lane), wide_load(boxes->high_v + lane),
                      wide_load(boxes->z + lane)};
}

INLINE void wide_box_store(light_boxes *boxes, int lane, wide_box bounds) {
    wide_store(boxes->low_u + lane, bounds.low_u);
    wide_store(boxes->low_v + lane, bounds.low_v);
    wide_store(boxes->high_u + lane, bounds.high_u);
    wide_store(boxes->high_v + lane, bounds.high_v);
    wide_store(boxes->z + lane, bounds.z);
}

INLINE wide_box wide_box_splat(light_box bounds) {
    return (wide_box){wide_splat(bounds.low_u), wide_splat(bounds.low_v), wide_splat(bounds.high_u),
                      wide_splat(bounds.high_v), wide_splat(bounds.z)};
}

INLINE mask may_shadow(wide_box caster, wide_box receivers) {
    return wide_at_most(caster.low_u, receivers.high_u) &
           wide_at_most(receivers.low_u, caster.high_u) &
           wide_at_most(caster.low_v, receivers.high_v) &
           wide_at_most(receivers.low_v, caster.high_v) & wide_less(caster.z, receivers.z);
}

// Which of 16 boxes of receivers one caster may shadow.
INLINE unsigned receivers_reached(light_box caster, const light_boxes *receivers) {
    unsigned bits = 0;
    FOR_EACH_PART (lane) {
        bits |= mask_bits(may_shadow(wide_box_splat(caster), wide_box_load(receivers, lane)))
                << lane;
    }
    return bits;
}

// Which of 16 casters may shadow one box of receivers.
INLINE unsigned casters_reaching(const light_boxes *casters, light_box receivers) {
    unsigned bits = 0;
    FOR_EACH_PART (lane) {
        bits |= mask_bits(may_shadow(wide_box_load(casters, lane), wide_box_splat(receivers)))
                << lane;
    }
    return bits;
}

// The largest of `values` in the chosen lanes, gathered over the parts of a row.
INLINE wide keep_largest(int lane, wide so_far, unsigned lanes, wide values) {
    wide kept = __builtin_constant_p(lanes) && lanes == ALL_LANES
                    ? values
                    : wide_select(mask_from_bits(lanes >> lane), values, wide_splat(-INFINITY));
    return lane ? wide_max(so_far, kept) : kept;
}

// The -low u, -low v, high u and high v of the chosen lanes. `depths` gets high z twice, then -low
// z.
INLINE quad extremes(const float *low_u, const float *low_v, const float *high_u,
                     const float *high_v, const float *z, unsigned lanes, quad *depths) {
    wide most[6] = {0};
    FOR_EACH_PART (lane) {
        most[0] = keep_largest(lane, most[0], lanes, -wide_load(low_u + lane));
        most[1] = keep_largest(lane, most[1], lanes, -wide_load(low_v + lane));
        most[2] = keep_largest(lane, most[2], lanes, wide_load(high_u + lane));
        most[3] = keep_largest(lane, most[3], lanes, wide_load(high_v + lane));
        most[4] = keep_largest(lane, most[4], lanes, -wide_load(z + lane));
        most[5] = keep_largest(lane, most[5], lanes, wide_load(z + lane));
    }
    *depths = wide_maxima(most[5], most[5], most[4], most[4]);
    return wide_maxima(most[0], most[1], most[2], most[3]);
}

INLINE light_box box_around(const light_boxes *boxes, unsigned lanes, bool of_casters) {
    quad depths, seen = extremes(boxes->low_u, boxes->low_v, boxes->high_u, boxes->high_v, boxes->z,
                                 lanes, &depths);
    return (light_box){-seen[0], -seen[1], seen[2], seen[3], of_casters ? -depths[2] : depths[0]};
}

INLINE light_box box_around_receivers(const light_boxes *boxes, unsigned lanes) {
    return box_around(boxes, lanes, false);
}

INLINE light_box box_around_casters(const light_boxes *boxes, unsigned lanes) {
    return box_around(boxes, lanes, true);
}

// Projecting casters ------------------------------------------------------------------------------

// Covers whatever underflow takes from a result.
#define UNDERFLOW_ERROR 0x1p-120F

// A caster's box in a face's coordinates.
typedef struct extent {
    wide low[3], high[3];
} extent;

INLINE wide largest_coordinate(const extent *bounds) {
    return wide_max(wide_max(wide_max(-bounds->low[0], bounds->high[0]),
                             wide_max(-bounds->low[1], bounds->high[1])),
                    wide_max(-bounds->low[2], bounds->high[2]));
}

// The range of u (axis 0) or v (axis 1) over the hull of some corners, widened to hold the computed
// u or v of any receiver in its shadow.
//
// Sun, with M the largest coordinate: a corner's u errs by 2 M epsilon for the shear's rounding and
// product, and by 2 M for the difference. Widening rounds by 2 M. A receiver's errs by 2 M too,
// plus twice its own z: at most 2 M again, or else what its packet is widened by.
//
// Point: only |u| <= 1 matters, where a corner errs by 4 epsilon, a receiver by 3 and widening
// by 1. A hull that comes to the light's own plane runs out of view on each side that it touches.
INLINE void project_hull(const light_face *face, int axis, const wide (*corners)[3], int count,
                         const extent *bounds, wide *low, wide *high) {
    wide least = {0}, most = {0}, light = wide_splat(face->light[axis]);
    _Pragma("GCC unroll 4") for (int i = 0; i < count; i++) {
        const wide *corner = corners[i];
        wide seen = face->is_sun
                        ? wide_fma(corner[2], wide_splat(-(float)face->shear[axis]), corner[axis])
                        : (corner[axis] - light) *
                              (1 / wide_max(corner[2] - face->light[2], wide_splat(0x1p-100F)));
        least = i ? wide_min(least, seen) : seen;
        most = i ? wide_max(most, seen) : seen;
    }
    if (face->is_sun) {
        wide error = wide_fma(largest_coordinate(bounds), wide_splat(12 * EPSILON),
                              wide_splat(UNDERFLOW_ERROR));
        *low = least - error;
        *high = most + error;
        return;
    }
    mask crosses = wide_at_most(bounds->low[2] - face->light[2], wide_splat(0x1p-100F));
    *low = wide_select(crosses & wide_at_most(bounds->low[axis], light), wide_splat(-INFINITY),
                       least - 12 * EPSILON);
    *high = wide_select(crosses & wide_at_most(light, bounds->high[axis]), wide_splat(INFINITY),
                        most + 12 * EPSILON);
}

// Returns the lanes that are not wholly behind the light.
INLINE unsigned project_caster(const light_face *face, const wide (*corners)[3], int count,
                               const extent *bounds, wide z, light_boxes *boxes, int lane) {
    wide_box seen = {.z = z};
    project_hull(face, 0, corners, count, bounds, &seen.low_u, &seen.high_u);
    project_hull(face, 1, corners, count, bounds, &seen.low_v, &seen.high_v);
    wide_box_store(boxes, lane, seen);
    wide behind = wide_splat(face->is_sun ? -INFINITY : face->light[2]);
    return mask_bits(wide_less(behind, bounds->high[2])) << lane;
}

#endif
