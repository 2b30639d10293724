// A light in the scene's local floats, and the views from it.
#ifndef SCAPHE_TRACE_LIGHT_H
#define SCAPHE_TRACE_LIGHT_H

#include <scaphe/scaphe.h>

#include <math.h>

// The largest relative error of one float operation.
#define EPSILON 0x1p-24F

// A triangle's rounding radius, for each unit of its largest coordinate.
#define CONTACT_RADIUS 0x1p-21F

enum { FACE_COUNT = 6 };

// One view from the light. Its x, y and z are the scene's axes in another order, and z grows away
// from the light, so going there rounds nothing. A point is seen at
//
//     (u, v) = (x, y) - z shear                       from a sun, which has one face
//     (u, v) = ((x, y) - light) / (z - light z)       from a point, which has a cube's six
//
// On either, no ray that matters runs faster along x or y than along z.
typedef struct light_face {
    int axis[3];
    float z_sign;
    bool is_sun;
    float light[3]; // the position, or the direction towards a sun
    double shear[2];
    float contact;            // CONTACT_RADIUS, or 0 if the receivers are off the surfaces
    float receiver_radius[3]; // what their own rounding adds to it
} light_face;

typedef struct local_light {
    scaphe_light_kind kind;
    float vector[3]; // the position, or the direction towards a sun
    float spot_axis[3];
    float cone_cosine_squared, cone_sine_squared; // the first has the cosine's sign
    int face_count;
    light_face faces[FACE_COUNT];
} local_light;

// `name` is like "light 7".
scaphe_status light_check(const scaphe_light *light, const char *name, scaphe_error *error);
void light_to_local(const scaphe_light *light, const scaphe_receivers *receivers,
                    const double origin[3], local_light *local);

// A face of the cube that holds this direction.
static inline int cube_face(float x, float y, float z) {
    bool y_beats_x = fabsf(y) > fabsf(x);
    float best = y_beats_x ? y : x;
    bool z_is_best = fabsf(z) > fabsf(best);
    return (z_is_best ? 4 : 2 * y_beats_x) + ((z_is_best ? z : best) < 0);
}

static inline int face_of_point(const local_light *light, float x, float y, float z) {
    return light->kind == SCAPHE_SUN
               ? 0
               : cube_face(x - light->vector[0], y - light->vector[1], z - light->vector[2]);
}

static inline void to_face(const light_face *face, const float in_scene[3], float in_face[3]) {
    in_face[0] = in_scene[face->axis[0]];
    in_face[1] = in_scene[face->axis[1]];
    in_face[2] = in_scene[face->axis[2]] * face->z_sign;
}

#endif
