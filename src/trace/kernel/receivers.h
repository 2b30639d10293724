// Reading receivers 16 at a time, and seeing them from the light.
#ifndef SCAPHE_TRACE_KERNEL_RECEIVERS_H
#define SCAPHE_TRACE_KERNEL_RECEIVERS_H

#include "core/points.h"
#include "trace/kernel/boxes.h"
#include "trace/rule.h"

#include <float.h>

typedef struct vector_rows {
    alignas(64) float axis[3][LANES];
} vector_rows;

typedef struct receiver_rows {
    alignas(64) float position[3][LANES]; // in a face's coordinates
    float u[LANES], v[LANES];
} receiver_rows;

// An array of the host's, and how to bring it to local floats.
typedef struct vector_source {
    scaphe_points points;
    double origin[3 * LANES]; // repeated for each point of a run
    float float_origin[3];
    size_t direct_end; // runs that start before this can be gathered as they are
} vector_source;

// Subtracting a float in floats rounds just as subtracting it in doubles and then rounding does.
static vector_source source_of(scaphe_points points, const double origin[3]) {
    vector_source source = {.points = points};
    bool is_direct = points.type == SCAPHE_FLOAT32 && points.count > LANES;
    for (int axis = 0; axis < 3; axis++) {
        source.float_origin[axis] = (float)origin[axis];
        is_direct = is_direct && source.float_origin[axis] == origin[axis];
    }
    for (int i = 0; i < 3 * LANES; i++) {
        source.origin[i] = origin[i % 3];
    }
    source.direct_end = is_direct ? points.count - LANES : 0;
    return source;
}

// Lanes past the end repeat the last point.
static void convert_run(const vector_source *source, size_t first, vector_rows *rows) {
    const scaphe_points points = source->points;
    if (points.stride == sizeof(double[3]) && points.type == SCAPHE_FLOAT64 &&
        first + LANES <= points.count) {
        const char *numbers = point_address(&points, first);
        float packed[3 * LANES + 1];
        for (size_t i = 0; i < 3 * LANES; i++) {
            double value;
            memcpy(&value, numbers + i * sizeof value, sizeof value);
            packed[i] = (float)(value - source->origin[i]);
        }
        packed[3 * LANES] = 0;
        FOR_EACH_PART (lane) {
            wide xyz[3];
            wide_load_xyz(packed + 3 * lane, xyz);
            for (int axis = 0; axis < 3; axis++) {
                wide_store(rows->axis[axis] + lane, xyz[axis]);
            }
        }
        return;
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        size_t index = min_size(first + lane, points.count - 1);
        for (int axis = 0; axis < 3; axis++) {
            rows->axis[axis][lane] =
                (float)(point_coordinate(&points, index, axis) - source->origin[axis]);
        }
    }
}

INLINE void read_run(const vector_source *source, size_t first, vector_rows *rows) {
    if (first >= source->direct_end) {
        convert_run(source, first, rows);
        return;
    }
    size_t stride = source->points.stride;
    FOR_EACH_PART (lane) {
        const char *start = point_address(&source->points, first + (size_t)lane);
        wide xyz[3];
        if (__builtin_expect(stride == sizeof(float[3]), 1)) {
            wide_load_xyz(start, xyz);
        } else {
            const void *points[WIDTH];
            _Pragma("GCC unroll 16") for (size_t i = 0; i < WIDTH; i++) {
                points[i] = start + i * stride;
            }
            wide_gather_xyz(points, xyz);
        }
        _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++) {
            wide_store(rows->axis[axis] + lane, xyz[axis] - source->float_origin[axis]);
        }
    }
}

INLINE void prefetch_run(const vector_source *source, size_t first) {
    const char *start = point_address(&source->points, min_size(first, source->points.count - 1));
    size_t stride = source->points.stride;
    _Pragma("GCC unroll 4") for (size_t i = 0; i < 4; i++) {
        __builtin_prefetch(start + i * 5 * stride);
    }
}

INLINE void see_part(const light_face *face, const wide position[3], receiver_rows *out, int lane) {
    _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++) {
        wide_store(out->position[axis] + lane, position[axis]);
    }
    if (face->is_sun) {
        wide z = position[2];
        wide_store(out->u + lane, wide_fma(z, wide_splat(-(float)face->shear[0]), position[0]));
        wide_store(out->v + lane, wide_fma(z, wide_splat(-(float)face->shear[1]), position[1]));
        return;
    }

    // A receiver that is not ahead of the light is seen out of view.
    wide depth = position[2] - face->light[2];
    wide_store(out->u + lane, wide_select(wide_less(wide_splat(0), depth),
                                          (position[0] - face->light[0]) / depth, wide_splat(2)));
    wide_store(out->v + lane, (position[1] - face->light[1]) / depth);
}

INLINE void see_run(const light_face *face, const vector_rows *in_scene, receiver_rows *out) {
    FOR_EACH_PART (lane) {
        wide position[3] = {wide_load(in_scene->axis[face->axis[0]] + lane),
                            wide_load(in_scene->axis[face->axis[1]] + lane),
                            wide_load(in_scene->axis[face->axis[2]] + lane) * face->z_sign};
        see_part(face, position, out, lane);
    }
}

// `order` holds 16 indices of singles.
INLINE void see_singles(const light_face *face, const single *singles, const uint32_t *order,
                        receiver_rows *out) {
    FOR_EACH_PART (lane) {
        const void *points[WIDTH];
        _Pragma("GCC unroll 16") for (int i = 0; i < WIDTH; i++) {
            points[i] = &singles[order[lane + i]];
        }
        wide position[3];
        wide_gather_xyz(points, position);
        see_part(face, position, out, lane);
    }
}

INLINE unsigned lanes_in_view(const light_face *face, const receiver_rows *seen) {
    unsigned lanes = 0;
    FOR_EACH_PART (lane) {
        wide farthest =
            wide_max(wide_abs(wide_load(seen->u + lane)), wide_abs(wide_load(seen->v + lane)));
        lanes |= mask_bits(wide_at_most(farthest, wide_splat(1))) << lane;
    }
    return face->is_sun ? ALL_LANES : lanes;
}

// Sets all but `first`, and returns -low u, -low v, high u and high v.
INLINE quad set_packet(packet *made, const receiver_rows *rows, unsigned live) {
    quad depths,
        seen = extremes(rows->u, rows->v, rows->u, rows->v, rows->position[2], live, &depths);
    quad sides = seen * (quad){-1, -1, 1, 1};
    memcpy(&made->bounds, &sides, sizeof sides);
    made->bounds.z = depths[0];
    made->largest_z = max_float(depths[0], depths[2]);
    made->live = (uint16_t)live;
    made->of_singles = false;
    return seen;
}

// Dark for reasons of their own -------------------------------------------------------------------

INLINE wide towards_light(const local_light *light, const vector_rows *positions, int axis,
                          int lane) {
    wide vector = wide_splat(light->vector[axis]);
    return light->kind == SCAPHE_SUN ? vector : vector - wide_load(positions->axis[axis] + lane);
}

// Each term of the dot product goes through at most 5 roundings, its normal's included. Returns the
// lanes that surely face away, and sets those that surely face the light.
INLINE unsigned facing_away(const local_light *light, const vector_rows *positions,
                            const vector_rows *normals, unsigned *facing) {
    unsigned away = 0;
    *facing = 0;
    FOR_EACH_PART (lane) {
        wide cosine = wide_splat(0), error = wide_splat(UNDERFLOW_ERROR / (6 * EPSILON));
        _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++) {
            wide normal = wide_load(normals->axis[axis] + lane);
            wide to_light = towards_light(light, positions, axis, lane);
            cosine = wide_fma(normal, to_light, cosine);
            error = wide_fma(wide_abs(normal) + 0x1p-90F, wide_abs(to_light), error);
        }
        error *= 6 * EPSILON;
        *facing |= mask_bits(wide_less(error, cosine)) << lane;
        away |= mask_bits(wide_less(cosine, -error)) << lane;
    }
    return away;
}

// Plain floats, never fused, so that every instruction set draws the same rim.
INLINE unsigned outside_cone(const local_light *light, const vector_rows *positions) {
    unsigned outside = 0;
    FOR_EACH_PART (lane) {
        wide ray[3], length = wide_splat(FLT_MIN), along = wide_splat(0), across = wide_splat(0);
        for (int axis = 0; axis < 3; axis++) {
            ray[axis] = -towards_light(light, positions, axis, lane);
            length += wide_abs(ray[axis]);
        }
        for (int axis = 0; axis < 3; axis++) {
            ray[axis] *= 1 / length; // so that no square underflows
        }
        for (int i = 0; i < 3; i++) {
            int j = (i + 1) % 3, k = (i + 2) % 3;
            wide turn = ray[j] * light->spot_axis[k] - ray[k] * light->spot_axis[j];
            along += ray[i] * light->spot_axis[i];
            across += turn * turn;
        }
        outside |= mask_bits(wide_less(along * wide_abs(along) * light->cone_sine_squared,
                                       across * light->cone_cosine_squared))
                   << lane;
    }
    return outside;
}

// Eight bytes, each 1 or 0 as its bit is. Every target is little-endian.
INLINE uint64_t bytes_from_bits(unsigned bits) {
    uint64_t chosen = (bits & 0xff) * 0x0101010101010101U & 0x8040201008040201U;
    return (chosen + 0x7f7f7f7f7f7f7f7fU) >> 7 & 0x0101010101010101U;
}

// Sets `reason` for the chosen lanes of a run, in which they are lit so far.
INLINE void darken_run(const trace_job *job, size_t first, unsigned lanes, scaphe_shadow reason) {
    uint8_t *shadows = job->shadows + first;
    if (first + LANES > job->positions.count) {
        FOR_EACH_BIT (lane, lanes) {
            shadows[lane] = (uint8_t)reason;
        }
        return;
    }
    for (int half = 0; half < LANES; half += 8) {
        uint64_t bytes;
        memcpy(&bytes, shadows + half, sizeof bytes);
        bytes |= bytes_from_bits(lanes >> half) * reason;
        memcpy(shadows + half, &bytes, sizeof bytes);
    }
}

#endif
