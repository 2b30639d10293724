// A straight edge's penumbra, in closed form.
#ifndef SCAPHE_SUPPORT_PENUMBRA_H
#define SCAPHE_SUPPORT_PENUMBRA_H

#include "support/soup.h"

// The share of an even disc that lies before a line, which is `offset` radii past its centre.
static inline double disc_share(double offset) {
    offset = fmin(fmax(offset, -1), 1);
    return 0.5 + (asin(offset) + offset * sqrt(1 - offset * offset)) / (FULL_TURN / 2);
}

// A floor, and a wall 10 high in x = 0 that ends at the z axis and runs towards -y.
static inline soup edge_scene(void) {
    soup scene = {0};
    soup_add_ground(&scene, 8);
    soup_add_quad(&scene, (vec3d){0, -8, 0}, (vec3d){0, 0, 0}, (vec3d){0, 0, 10},
                  (vec3d){0, -8, 10});
    return scene;
}

// Casts that edge's shadow roughly along +x. `angle` is its angular radius at the wall's foot.
static inline scaphe_light edge_light(bool sun, double angle, double *radius) {
    vec3d place = {-6, -1.1, 5};
    *radius = sun ? angle : vec3d_length(place) * sin(angle * FULL_TURN / 360);
    return sun ? sun_towards(place) : point_light_at(place);
}

// The share of a light that reaches a point with x > 0 past that edge. A ball looks like a disc,
// and the plane through the point and the edge cuts it.
static inline double light_past_edge(vec3d at, const scaphe_light *light, double radius) {
    vec3d open_side = vec3d_unit((vec3d){-at.y, at.x, 0}), to_light = towards_light(light, at);
    if (light->kind == SCAPHE_SUN) {
        to_light = vec3d_unit(to_light);
        radius = sin(radius * FULL_TURN / 360);
    }
    return disc_share(vec3d_dot(open_side, to_light) / radius);
}

#endif
