// The frustum test. A triangle's shadow is bounded by its plane and by three planes through the
// light, which the light sees as lines. They are set up in doubles and tested in floats, each with
// a bound on its error. What the bounds leave in doubt goes to the exact rule.
#ifndef SCAPHE_TRACE_KERNEL_FRUSTA_H
#define SCAPHE_TRACE_KERNEL_FRUSTA_H

#include "trace/kernel/holes.h"
#include "trace/kernel/receivers.h"
#include "trace/kernel/triangles.h"
#include "trace/rule.h"

typedef struct frusta {
    casters of;

    // A receiver in the shadow has edge[0] u + edge[1] v + edge[2] >= 0 for all three edges, and
    // normal . (x, y, z) >= may_be_behind. One that exceeds the other two limits is in the shadow.
    float edge[3][3][LANES];
    float surely_inside[LANES];
    float normal[3][LANES];
    float may_be_behind[LANES], surely_behind[LANES];

    float orientation[LANES]; // has the sign of triangle_orientation
    const uint32_t *cutouts;  // one per lane, or NULL
    uint32_t own_cutouts[LANES];
} frusta;

// How large the receivers' coordinates get, which the edges' error depends on.
typedef struct receiver_reach {
    float uv, z;
} receiver_reach;

INLINE float largest_uv(light_box bounds) {
    return max_float(max_float(-bounds.low_u, bounds.high_u),
                     max_float(-bounds.low_v, bounds.high_v));
}

static triangle triangle_at(const casters *triangles, unsigned lane) {
    triangle one;
    for (int i = 0; i < 9; i++) {
        one.corner[i / 3][i % 3] = triangles->in_face.corner[i / 3][i % 3][lane];
    }
    return one;
}

typedef struct precise3 {
    precise x, y, z;
} precise3;

INLINE precise3 precise3_load(const float rows[3][LANES], int lane) {
    return (precise3){precise_load(rows[0] + lane), precise_load(rows[1] + lane),
                      precise_load(rows[2] + lane)};
}

INLINE precise3 precise3_splat(double x, double y, double z) {
    return (precise3){precise_splat(x), precise_splat(y), precise_splat(z)};
}

INLINE precise3 minus(precise3 a, precise3 b) {
    return (precise3){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE precise3 scaled(precise3 a, precise factor) {
    return (precise3){a.x * factor, a.y * factor, a.z * factor};
}

INLINE precise3 magnitudes(precise3 a) {
    return (precise3){precise_abs(a.x), precise_abs(a.y), precise_abs(a.z)};
}

INLINE precise sum_of(precise3 a) {
    return a.x + a.y + a.z;
}

INLINE precise dot(precise3 a, precise3 b) {
    return precise_fma(a.x, b.x, precise_fma(a.y, b.y, a.z * b.z));
}

INLINE precise3 cross(precise3 a, precise3 b) {
    return (precise3){precise_fma(a.y, b.z, -(a.z * b.y)), precise_fma(a.z, b.x, -(a.x * b.z)),
                      precise_fma(a.x, b.y, -(a.y * b.x))};
}

// A corner as (u, v, 1), or a positive multiple of that where it is ahead of the light.
INLINE precise3 seen_from(const light_face *face, bool is_sun, precise3 corner) {
    if (is_sun) {
        return (precise3){precise_fma(corner.z, precise_splat(-face->shear[0]), corner.x),
                          precise_fma(corner.z, precise_splat(-face->shear[1]), corner.y),
                          precise_splat(1)};
    }
    return minus(corner, precise3_splat(face->light[0], face->light[1], face->light[2]));
}

// An edge's A u + B v + C errs, in units of epsilon, by 4 |u| for each of |A| and |B| and by 3 |C|:
// the coefficient's rounding, the product's and two sums'. A receiver's own u and v err by |u| +
// 2 |z| from a sun and by 3 |u| from a point. The doubles add less than 2^-47 of the square of the
// corners' `size`, or of that times the receivers' reach.
INLINE void set_edges(frusta *out, int lane, bool is_sun, const precise3 seen[3], precise away,
                      precise size, receiver_reach reach) {
    precise3 edges[3];
    precise slope = {0}, offset = {0};
    _Pragma("GCC unroll 3") for (int i = 0; i < 3; i++) {
        precise3 a = seen[i], b = seen[(i + 1) % 3];
        precise3 edge = cross(a, b);
        if (is_sun) {
            edge.x = a.y - b.y;
            edge.y = b.x - a.x;
        }
        precise this_slope = precise_abs(edge.x) + precise_abs(edge.y);
        slope = i ? precise_max(slope, this_slope) : this_slope;
        offset = i ? precise_max(offset, precise_abs(edge.z)) : precise_abs(edge.z);
        edges[i] = edge;
    }
    double per_slope = EPSILON * (is_sun ? 5.25 * reach.uv + 2.25 * reach.z : 7.25 * reach.uv);
    size += 0x1p-38; // which keeps the bound above all underflow
    precise error = precise_fma(slope, precise_splat(per_slope + 0x1p-120),
                                precise_fma(offset, precise_splat(3.25 * EPSILON),
                                            0x1p-45 * size * (is_sun ? size + reach.uv : size)));
    _Pragma("GCC unroll 3") for (int i = 0; i < 3; i++) {
        precise_store(out->edge[i][0] + lane, precise_flip(edges[i].x, away));
        precise_store(out->edge[i][1] + lane, precise_flip(edges[i].y, away));
        precise_store(out->edge[i][2] + lane, precise_flip(edges[i].z, away) + error);
    }
    precise_store(out->surely_inside + lane, error + error);
}

// The normal's components sum to 1 in magnitude, and err by `normal_error` in all. Only receivers
// within the edges matter, and each is some way t along the ray from a point of the triangle. So
// normal . p errs by 4 epsilon (rounding, product, two sums) of |normal| . largest, and the limit's
// rounding adds 1. That leaves over a quarter of the contact radius as room for receivers on the
// triangle. The same 4 epsilon of t is under 1/63 of the distance from the plane, since the ray is
// at least 2^-16 steep.
INLINE void set_plane(const light_face *face, frusta *out, int lane, precise3 normal,
                      precise normal_error, precise3 corner, precise3 largest, precise size) {
    const float *own = face->receiver_radius;
    precise3 weights = magnitudes(normal);
    precise radius = precise_fma(size, precise_splat(face->contact),
                                 dot(weights, precise3_splat(own[0], own[1], own[2])));
    precise from_normal =
        precise_fma(normal_error, 4 * (size + ((double)own[0] + own[1] + own[2])),
                    precise_fma(radius, precise_splat(0x1p-5), precise_splat(UNDERFLOW_ERROR)));
    precise error = precise_fma(dot(weights, largest), precise_splat(5.25 * EPSILON), from_normal);
    precise limit = dot(normal, corner) + radius;
    precise_store(out->normal[0] + lane, normal.x);
    precise_store(out->normal[1] + lane, normal.y);
    precise_store(out->normal[2] + lane, normal.z);
    precise_store(out->may_be_behind + lane, limit - error);
    precise_store(out->surely_behind + lane, limit + error);
}

// Replaces `away` by the exact orientation in the given lanes.
__attribute__((noinline)) static void orient_exactly(const light_face *face, const frusta *out,
                                                     int first, unsigned lanes, precise *away) {
    FOR_EACH_BIT (i, lanes) {
        triangle one = triangle_at(&out->of, (unsigned)first + i);
        (*away)[i] = triangle_orientation(face, &one);
    }
}

// Returns the lanes whose plane is too close to edge-on for floats.
INLINE unsigned set_frusta_part(const light_face *face, bool is_sun, receiver_reach reach,
                                frusta *out, int lane, unsigned wanted) {
    precise3 corners[3], seen[3];
    _Pragma("GCC unroll 3") for (int i = 0; i < 3; i++) {
        corners[i] = precise3_load(out->of.in_face.corner[i], lane);
        seen[i] = seen_from(face, is_sun, corners[i]);
    }
    precise3 largest = precise3_load(out->of.largest, lane);
    precise size = precise_max(precise_max(largest.x, largest.y), largest.z);

    precise3 first = minus(corners[1], corners[0]), second = minus(corners[2], corners[0]);
    precise3 normal = cross(first, second);
    precise scale = 1 / (sum_of(magnitudes(normal)) + 0x1p-500);
    precise first_length = sum_of(magnitudes(first)), second_length = sum_of(magnitudes(second));
    precise normal_error = first_length * second_length * scale * 0x1p-50;

    precise away =
        scale * dot(normal, is_sun ? precise3_splat(face->shear[0], face->shear[1], 1) : seen[0]);
    precise least_away = precise_fma(normal_error, precise_splat(128), precise_splat(0x1p-16));
    precise distance = sum_of(magnitudes(seen[0])) + precise_max(first_length, second_length);
    if (!is_sun) {
        least_away = precise_fma(least_away, distance, size * (1.02 * CONTACT_RADIUS));
    }
    unsigned grazing = ~precise_less_bits(least_away, precise_abs(away)) & wanted;
    if (grazing) {
        precise oriented = away;
        orient_exactly(face, out, lane, grazing, &oriented);
        away = oriented;
    }
    precise_store(out->orientation + lane, precise_flip(precise_abs(away) * 0x1p500, away));
    set_plane(face, out, lane, scaled(normal, precise_flip(scale, away)), normal_error, corners[0],
              largest, size);
    set_edges(out, lane, is_sun, seen, away, is_sun ? size : distance, reach);
    return grazing;
}

// Sets up the wanted lanes of `out->of`, and returns those that cast anything.
static unsigned set_frusta(const light_face *face, receiver_reach reach, frusta *out,
                           unsigned wanted) {
    unsigned grazing = 0;
    for (int lane = 0; lane < LANES; lane += PRECISE_WIDTH) {
        unsigned part = wanted >> lane & ((1U << PRECISE_WIDTH) - 1);
        grazing |= (face->is_sun ? set_frusta_part(face, true, reach, out, lane, part)
                                 : set_frusta_part(face, false, reach, out, lane, part))
                   << lane;
    }
    FOR_EACH_BIT (lane, grazing) {
        out->may_be_behind[lane] = -INFINITY;
        out->surely_behind[lane] = INFINITY;
        for (int axis = 0; axis < 3; axis++) {
            out->normal[axis][lane] = 0;
        }
        wanted &= ~((unsigned)(out->orientation[lane] == 0) << lane);
    }
    return wanted;
}

// The test ----------------------------------------------------------------------------------------

typedef struct verdict {
    unsigned maybe, surely;
} verdict;

// Either 16 frusta and one receiver, or the other way round.
INLINE wide one_or_row(const float *row, int one, int lane) {
    return one >= 0 ? wide_splat(row[one]) : wide_load(row + lane);
}

// The least of the three edges at (u, v), in one part of a row.
INLINE wide edge_score(const frusta *shadows, int triangle_lane, wide u, wide v, int lane) {
    wide least = {0};
    _Pragma("GCC unroll 3") for (int i = 0; i < 3; i++) {
        const float(*edge)[LANES] = shadows->edge[i];
        wide side = wide_fma(one_or_row(edge[0], triangle_lane, lane), u,
                             wide_fma(one_or_row(edge[1], triangle_lane, lane), v,
                                      one_or_row(edge[2], triangle_lane, lane)));
        least = i ? wide_min(least, side) : side;
    }
    return least;
}

// Each of `triangle` and `receiver` is a lane, or -1 for all of them.
INLINE verdict test_frustum(const frusta *shadows, int triangle_lane, const receiver_rows *rows,
                            int receiver_lane) {
#define OF_FRUSTUM(row) one_or_row(shadows->row, triangle_lane, lane)
#define OF_RECEIVER(row) one_or_row(rows->row, receiver_lane, lane)
    verdict result = {0, 0};
    FOR_EACH_PART (lane) {
        wide inside = edge_score(shadows, triangle_lane, OF_RECEIVER(u), OF_RECEIVER(v), lane);
        wide behind = wide_fma(OF_FRUSTUM(normal[0]), OF_RECEIVER(position[0]),
                               wide_fma(OF_FRUSTUM(normal[1]), OF_RECEIVER(position[1]),
                                        OF_FRUSTUM(normal[2]) * OF_RECEIVER(position[2])));
        result.maybe |= mask_bits(wide_at_most(wide_splat(0), inside) &
                                  wide_at_most(OF_FRUSTUM(may_be_behind), behind))
                        << lane;
        result.surely |= mask_bits(wide_less(OF_FRUSTUM(surely_inside), inside) &
                                   wide_less(OF_FRUSTUM(surely_behind), behind))
                         << lane;
    }
    return result;
#undef OF_FRUSTUM
#undef OF_RECEIVER
}

// Whether boxes of receivers are within reach of frusta, in one part of a row: of `triangle_lane`,
// or of each if that is -1. Rounding is monotonic, so no receiver can score more on an edge than
// its box's best corner.
INLINE mask frustum_reaches(const frusta *shadows, int triangle_lane, wide_box receivers,
                            int lane) {
    wide inside = {0};
    _Pragma("GCC unroll 3") for (int i = 0; i < 3; i++) {
        wide a = one_or_row(shadows->edge[i][0], triangle_lane, lane);
        wide b = one_or_row(shadows->edge[i][1], triangle_lane, lane);
        wide c = one_or_row(shadows->edge[i][2], triangle_lane, lane);
        wide best = wide_max(wide_fma(b, receivers.low_v, c), wide_fma(b, receivers.high_v, c));
        best = wide_max(wide_fma(a, receivers.low_u, best), wide_fma(a, receivers.high_u, best));
        inside = i ? wide_min(inside, best) : best;
    }
    wide_box caster =
        triangle_lane >= 0
            ? wide_box_splat(light_boxes_get(&shadows->of.seen, (size_t)triangle_lane))
            : wide_box_load(&shadows->of.seen, lane);
    return may_shadow(caster, receivers) & wide_at_most(wide_splat(0), inside);
}

// Which of 16 frusta reach one box of receivers.
INLINE unsigned frusta_over(const frusta *shadows, light_box receivers) {
    unsigned lanes = 0;
    FOR_EACH_PART (lane) {
        lanes |= mask_bits(frustum_reaches(shadows, -1, wide_box_splat(receivers), lane)) << lane;
    }
    return lanes;
}

// The frusta that reach both boxes around some receivers, in view and in space. The second finds
// that a floor or a wall shadows nothing on it, however the light falls.
INLINE unsigned frusta_reaching(const frusta *shadows, light_box seen, receiver_bounds bounds) {
    unsigned lanes = 0;
    FOR_EACH_PART (lane) {
        wide behind = wide_splat(0);
        _Pragma("GCC unroll 3") for (int axis = 2; axis >= 0; axis--) {
            wide normal = wide_load(shadows->normal[axis] + lane);
            behind = wide_max(wide_fma(normal, wide_splat(-bounds.low[axis]), behind),
                              wide_fma(normal, wide_splat(bounds.high[axis]), behind));
        }
        lanes |= mask_bits(wide_at_most(wide_load(shadows->may_be_behind + lane), behind)) << lane;
    }
    return lanes & frusta_over(shadows, seen);
}

INLINE unsigned lanes_with_holes(const frusta *shadows) {
    unsigned lanes = 0;
    FOR_EACH_PART (lane) {
        lanes |= shadows->cutouts ? mask_bits(wide_nonzero(shadows->cutouts + lane)) << lane : 0;
    }
    return lanes;
}

INLINE uint32_t cutout_of(const frusta *shadows, unsigned lane) {
    return shadows->cutouts ? shadows->cutouts[lane] : 0;
}

// Turns a verdict on one triangle into the receivers that it blocks.
__attribute__((noinline)) static unsigned settle(const scaphe_scene *scene, const light_face *face,
                                                 const frusta *shadows, unsigned lane,
                                                 const receiver_rows *rows, verdict floats) {
    triangle caster = triangle_at(&shadows->of, lane);
    unsigned blocked = floats.maybe;
    if (cutout_of(shadows, lane)) {
        blocked = solid_lanes(face, &caster, &scene->cutouts.triangles[cutout_of(shadows, lane)],
                              rows, blocked);
    }
    FOR_EACH_BIT (i, blocked & ~floats.surely) {
        float receiver[3] = {rows->position[0][i], rows->position[1][i], rows->position[2][i]};
        if (!triangle_blocks(face, &caster, shadows->orientation[lane] > 0 ? 1 : -1, receiver)) {
            blocked &= ~(1U << i);
        }
    }
    return blocked;
}

// Turns a verdict on one receiver into whether any of the triangles blocks it.
static bool settle_receiver(const scaphe_scene *scene, const light_face *face,
                            const frusta *shadows, const receiver_rows *rows, unsigned lane,
                            verdict floats) {
    FOR_EACH_BIT (i, floats.maybe) {
        verdict on_one = {1U << lane, (floats.surely >> i & 1) << lane};
        if ((on_one.surely && !cutout_of(shadows, i)) ||
            settle(scene, face, shadows, i, rows, on_one)) {
            return true;
        }
    }
    return false;
}

#endif
