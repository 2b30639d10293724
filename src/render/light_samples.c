#include "render/light_samples.h"

#include "render/view.h"

// A ball's samples are less even than a disc's, so it needs more for the same error.
enum { SUN_SAMPLES = 192, BALL_SAMPLES = MAX_LIGHT_SAMPLES, LEAST_SAMPLES_IN_PART = 16 };

// Vogel's spiral, over a cap of the sphere.
static vec3d on_sun(vec3d centre, double radius, double index, double count) {
    vec3d other = fabs(centre.x) < 0.5 ? (vec3d){1, 0, 0} : (vec3d){0, 1, 0};
    vec3d across = vec3d_unit(vec3d_cross(centre, other));
    double turn = FULL_TURN * index * (3 - sqrt(5)) / 2;
    double tilt = 2 * asin(sin(radians(radius) / 2) * sqrt((index + 0.5) / count));
    vec3d side =
        vec3d_along(vec3d_scale(across, cos(turn)), vec3d_cross(centre, across), sin(turn));
    return vec3d_along(vec3d_scale(centre, cos(tilt)), side, sin(tilt));
}

// A glowing ball looks like an even disc from every side. So do even points on a sphere in four
// dimensions with one coordinate dropped; these are Alexa's super-Fibonacci spiral.
static vec3d in_ball(double index, double count) {
    double share = (index + 0.5) / count;
    double first = FULL_TURN * (index + 0.5) / sqrt(2);
    double second = FULL_TURN * (index + 0.5) / 1.533751168755204;
    return (vec3d){sqrt(share) * sin(first), sqrt(1 - share) * sin(second),
                   sqrt(share) * cos(first)};
}

size_t sample_light(const scaphe_light *light, double radius, int part, int part_count,
                    scaphe_light samples[MAX_LIGHT_SAMPLES]) {
    bool sun = light->kind == SCAPHE_SUN;
    int count = (sun ? SUN_SAMPLES : BALL_SAMPLES) / part_count;
    count = count < LEAST_SAMPLES_IN_PART ? LEAST_SAMPLES_IN_PART : count;
    for (int i = 0; i < count; i++) {
        double index = part * count + i;
        double total = count * part_count;
        samples[i] = *light;
        if (sun) {
            vec3d_store(samples[i].direction,
                        on_sun(vec3d_load(light->direction), radius, index, total));
        } else {
            vec3d_store(samples[i].position,
                        vec3d_along(vec3d_load(light->position), in_ball(index, total), radius));
        }
    }
    return (size_t)count;
}
