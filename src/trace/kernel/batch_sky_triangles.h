// Seen from a receiver, a triangle covers a part of the sky that three planes bound, just as its
// shadow from a point light is. Whether the receiver touches the triangle does not depend on the
// sun.
#ifndef SCAPHE_TRACE_KERNEL_BATCH_SKY_TRIANGLES_H
#define SCAPHE_TRACE_KERNEL_BATCH_SKY_TRIANGLES_H

#include "trace/kernel/batch_walk.h"

// Lines in the sky --------------------------------------------------------------------------------

// a u + b v + c
typedef struct sky_line {
    wide a, b, c;
} sky_line;

INLINE sky_line sky_line_of(float a, float b, float c) {
    return (sky_line){wide_splat(a), wide_splat(b), wide_splat(c)};
}

// A sun is maybe inside if it scores 0 or more on every line, and surely if more than `sure`.
INLINE verdict suns_inside(const sky_line *lines, int count, float sure, const sun_packet *suns) {
    verdict result = {0, 0};
    FOR_EACH_PART (lane) {
        wide u = wide_load(suns->u + lane), v = wide_load(suns->v + lane), least = {0};
        _Pragma("GCC unroll 3") for (int i = 0; i < count; i++) {
            wide score = wide_fma(lines[i].a, u, wide_fma(lines[i].b, v, lines[i].c));
            least = i ? wide_min(least, score) : score;
        }
        result.maybe |= mask_bits(wide_at_most(wide_splat(0), least)) << lane;
        result.surely |= mask_bits(wide_less(wide_splat(sure), least)) << lane;
    }
    return result;
}

// Which packets may have a sun inside, and which surely have all. Rounding is monotonic, so each
// sun scores between its box's worst corner and its best.
INLINE verdict packets_inside(const sky_line *lines, int count, float sure,
                              const light_boxes *packets) {
    verdict result = {0, 0};
    FOR_EACH_PART (lane) {
        wide_box suns = wide_box_load(packets, lane);
        wide best = {0}, worst = {0};
        _Pragma("GCC unroll 3") for (int i = 0; i < count; i++) {
            wide a = lines[i].a, low = wide_fma(lines[i].b, suns.low_v, lines[i].c);
            wide high = wide_fma(lines[i].b, suns.high_v, lines[i].c);
            wide most = wide_max(low, high), least = wide_min(low, high);
            most = wide_max(wide_fma(a, suns.low_u, most), wide_fma(a, suns.high_u, most));
            least = wide_min(wide_fma(a, suns.low_u, least), wide_fma(a, suns.high_u, least));
            best = i ? wide_min(best, most) : most;
            worst = i ? wide_min(worst, least) : least;
        }
        result.maybe |= mask_bits(wide_at_most(wide_splat(0), best)) << lane;
        result.surely |= mask_bits(wide_less(wide_splat(sure), worst)) << lane;
    }
    return result;
}

// Triangles ---------------------------------------------------------------------------------------

__attribute__((noinline)) static double side_exactly(const light_face *eye, const frusta *shadows,
                                                     unsigned lane) {
    triangle one = triangle_at(&shadows->of, lane);
    return is_clear_of(eye, &one, -1, eye->light)  ? 1
           : is_clear_of(eye, &one, 1, eye->light) ? -1
                                                   : 0;
}

// Sets the edges, and returns the wanted lanes that the receiver is clear of.
//
// The products in the normal's components sum to at most `products` in magnitude. Each goes through
// fewer than 16 roundings of 2^-53 on its way into `gap`, where it is multiplied by one coordinate
// of the first corner, seen from the receiver, and by one of the radius.
INLINE unsigned set_sky_part(const light_face *eye, frusta *out, int lane, unsigned wanted) {
    precise3 corners[3], seen[3];
    _Pragma("GCC unroll 3") for (int i = 0; i < 3; i++) {
        corners[i] = precise3_load(out->of.in_face.corner[i], lane);
        seen[i] = seen_from(eye, false, corners[i]);
    }
    precise3 largest = precise3_load(out->of.largest, lane);
    precise shared =
        precise_max(precise_max(largest.x, largest.y), largest.z) * (double)eye->contact;
    const float *own = eye->receiver_radius;
    precise3 radius = {shared + (double)own[0], shared + (double)own[1], shared + (double)own[2]};

    precise3 first = minus(corners[1], corners[0]), second = minus(corners[2], corners[0]);
    precise3 normal = cross(first, second);
    precise first_length = sum_of(magnitudes(first)), second_length = sum_of(magnitudes(second));
    precise products = first_length * second_length, distance = sum_of(magnitudes(seen[0]));
    precise away = dot(normal, seen[0]), gap = precise_abs(away) - dot(magnitudes(normal), radius);
    precise error = 0x1p-49 * products * (distance + sum_of(radius));
    unsigned clear = precise_less_bits(error, gap) & wanted;
    unsigned doubtful = ~precise_less_bits(gap, -error) & ~clear & wanted;
    if (doubtful) {
        precise sides = away;
        FOR_EACH_BIT (i, doubtful) {
            sides[i] = side_exactly(eye, out, (unsigned)lane + i);
            clear |= (unsigned)(sides[i] != 0) << i;
        }
        away = sides;
    }
    set_edges(out, lane, false, seen, away, distance + precise_max(first_length, second_length),
              (receiver_reach){1, 0});
    return clear;
}

static unsigned set_sky(const light_face *eye, frusta *shadows, unsigned wanted) {
    unsigned clear = 0;
    for (int lane = 0; lane < LANES; lane += PRECISE_WIDTH) {
        unsigned part = wanted >> lane & ((1U << PRECISE_WIDTH) - 1);
        clear |= part ? set_sky_part(eye, shadows, lane, part) << lane : 0;
    }
    return clear;
}

INLINE verdict triangles_over(const frusta *shadows, float u, float v) {
    verdict result = {0, 0};
    FOR_EACH_PART (lane) {
        wide least = edge_score(shadows, -1, wide_splat(u), wide_splat(v), lane);
        result.maybe |= mask_bits(wide_at_most(wide_splat(0), least)) << lane;
        result.surely |= mask_bits(wide_less(wide_load(shadows->surely_inside + lane), least))
                         << lane;
    }
    return result;
}

// Turns a verdict on one triangle into the suns that it blocks.
__attribute__((noinline)) static unsigned settle_suns(const scaphe_scene *scene,
                                                      const light_face *eye, const frusta *shadows,
                                                      unsigned lane, const sun_packet *suns,
                                                      verdict floats) {
    triangle caster = triangle_at(&shadows->of, lane);
    uint32_t cutout = cutout_of(shadows, lane);
    const float *at = eye->light;
    receiver_rows receiver;
    for (int axis = 0; axis < 3; axis++) {
        receiver.position[axis][0] = at[axis];
    }
    light_face sun = *eye;
    sun.is_sun = true;
    unsigned blocked = floats.maybe;
    FOR_EACH_BIT (i, cutout ? blocked : blocked & ~floats.surely) {
        for (int axis = 0; axis < 3; axis++) {
            sun.light[axis] = suns->direction[axis][i];
        }
        bool blocks = floats.surely >> i & 1;
        if (!blocks) {
            int orientation = triangle_orientation(&sun, &caster);
            blocks = orientation && triangle_blocks(&sun, &caster, orientation, at);
        }
        if (blocks && cutout) {
            blocks = solid_lanes(&sun, &caster, &scene->cutouts.triangles[cutout], &receiver, 1);
        }
        blocked &= ~((unsigned)!blocks << i);
    }
    return blocked;
}

#endif
