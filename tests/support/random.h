// Seeded random numbers that are the same on every platform: `random_state random = {seed};`
#ifndef SCAPHE_SUPPORT_RANDOM_H
#define SCAPHE_SUPPORT_RANDOM_H

#include "support/vec3.h"

#include <stddef.h>
#include <stdint.h>

typedef struct random_state {
    uint64_t counter;
} random_state;

// SplitMix64 (Steele, Lea and Flood).
static inline uint64_t random_bits(random_state *random) {
    uint64_t bits = random->counter += 0x9e3779b97f4a7c15u;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

// From 0 to limit - 1.
static inline size_t random_below(random_state *random, size_t limit) {
    return (size_t)(random_bits(random) % limit);
}

static inline double random_between(random_state *random, double low, double high) {
    return low + (high - low) * ((double)(random_bits(random) >> 11) * 0x1p-53);
}

static inline vec3d random_in_box(random_state *random, vec3d low, vec3d high) {
    // Separate statements, since C leaves the order within an initialiser open.
    double x = random_between(random, low.x, high.x);
    double y = random_between(random, low.y, high.y);
    double z = random_between(random, low.z, high.z);
    return (vec3d){x, y, z};
}

// In the cube from -reach to reach.
static inline vec3d random_in_cube(random_state *random, double reach) {
    return random_in_box(random, (vec3d){-reach, -reach, -reach}, (vec3d){reach, reach, reach});
}

// A unit vector, uniform over the sphere.
static inline vec3d random_direction(random_state *random) {
    double z = random_between(random, -1, 1);
    double angle = random_between(random, 0, FULL_TURN);
    double radius = sqrt(1 - z * z);
    return (vec3d){radius * cos(angle), radius * sin(angle), z};
}

// Uniform over the triangle.
static inline vec3d random_on_triangle(random_state *random, const vec3d corners[3]) {
    double u = random_between(random, 0, 1);
    double v = random_between(random, 0, 1);
    return u + v > 1 ? vec3d_on_triangle(corners, 1 - u, 1 - v) : vec3d_on_triangle(corners, u, v);
}

#endif
