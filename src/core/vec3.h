// Vectors of doubles, by value. An array of them is packed SCAPHE_FLOAT64 input.
#ifndef SCAPHE_CORE_VEC3_H
#define SCAPHE_CORE_VEC3_H

#include <scaphe/scaphe.h>

#include <math.h>

#define FULL_TURN 6.283185307179586

typedef struct vec3d {
    double x, y, z;
} vec3d;

static inline vec3d vec3d_load(const double xyz[3]) {
    return (vec3d){xyz[0], xyz[1], xyz[2]};
}

static inline vec3d vec3d_load_floats(const float xyz[3]) {
    return (vec3d){xyz[0], xyz[1], xyz[2]};
}

static inline void vec3d_store(double xyz[3], vec3d a) {
    xyz[0] = a.x;
    xyz[1] = a.y;
    xyz[2] = a.z;
}

static inline void vec3d_store_floats(float xyz[3], vec3d a) {
    xyz[0] = (float)a.x;
    xyz[1] = (float)a.y;
    xyz[2] = (float)a.z;
}

static inline vec3d vec3d_add(vec3d a, vec3d b) {
    return (vec3d){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3d vec3d_sub(vec3d a, vec3d b) {
    return (vec3d){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3d vec3d_scale(vec3d a, double factor) {
    return (vec3d){a.x * factor, a.y * factor, a.z * factor};
}

// start + distance * direction
static inline vec3d vec3d_along(vec3d start, vec3d direction, double distance) {
    return vec3d_add(start, vec3d_scale(direction, distance));
}

static inline double vec3d_dot(vec3d a, vec3d b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3d vec3d_cross(vec3d a, vec3d b) {
    return (vec3d){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3d_length(vec3d a) {
    return sqrt(vec3d_dot(a, a));
}

// Zero stays zero.
static inline vec3d vec3d_unit(vec3d a) {
    double length = vec3d_length(a);
    return length > 0 ? vec3d_scale(a, 1 / length) : a;
}

// Twice the triangle's area long.
static inline vec3d vec3d_triangle_normal(const vec3d corners[3]) {
    return vec3d_cross(vec3d_sub(corners[1], corners[0]), vec3d_sub(corners[2], corners[0]));
}

static inline scaphe_light sun_towards(vec3d direction) {
    return (scaphe_light){SCAPHE_SUN, .direction = {direction.x, direction.y, direction.z}};
}

static inline scaphe_light point_light_at(vec3d position) {
    return (scaphe_light){SCAPHE_POINT, .position = {position.x, position.y, position.z}};
}

// Unnormalised: for a point or spot light, it ends at the light.
static inline vec3d towards_light(const scaphe_light *light, vec3d from) {
    return light->kind == SCAPHE_SUN ? vec3d_load(light->direction)
                                     : vec3d_sub(vec3d_load(light->position), from);
}

#endif
