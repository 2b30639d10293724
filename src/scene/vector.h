// Small helpers for the numbers that meshes are made of.
#ifndef SCAPHE_SCENE_VECTOR_H
#define SCAPHE_SCENE_VECTOR_H

#include "core/numbers.h"
#include "core/vec3.h"

static inline bool is_coordinate(double value) {
    return fabs(value) <= SCAPHE_MAX_COORDINATE;
}

static inline vec3d position_at(const double *positions, size_t index) {
    return vec3d_load(positions + 3 * index);
}

// Stores zero if the vector has no direction.
static inline void store_normal(vec3d direction, float normal[3]) {
    double length = vec3d_length(direction);
    vec3d_store_floats(normal, length > 0 && length < INFINITY ? vec3d_scale(direction, 1 / length)
                                                               : (vec3d){0});
}

static inline float finite_float(double value) {
    return is_coordinate(value) ? (float)value : 0;
}

// OBJ and PLY count v from a picture's last row.
static inline void store_flipped_uv(const double given[2], float uv[2]) {
    uv[0] = finite_float(given[0]);
    uv[1] = finite_float(1 - given[1]);
}

// Holds a value between 0 and 1, and turns NaN into 0.
static inline float unit_share(double value) {
    return value > 0 ? (float)min_double(value, 1) : 0;
}

static inline vec3d place_direction(const scaphe_placement *placement, vec3d direction) {
    return (vec3d){vec3d_dot(vec3d_load(placement->m[0]), direction),
                   vec3d_dot(vec3d_load(placement->m[1]), direction),
                   vec3d_dot(vec3d_load(placement->m[2]), direction)};
}

static inline vec3d place_point(const scaphe_placement *placement, vec3d point) {
    return vec3d_add(place_direction(placement, point),
                     (vec3d){placement->m[0][3], placement->m[1][3], placement->m[2][3]});
}

static inline bool is_mirroring(const scaphe_placement *placement) {
    return vec3d_dot(vec3d_load(placement->m[0]),
                     vec3d_cross(vec3d_load(placement->m[1]), vec3d_load(placement->m[2]))) < 0;
}

#endif
