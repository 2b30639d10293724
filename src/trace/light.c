#include "trace/light.h"

#include "core/error.h"
#include "core/points.h"

static scaphe_status check_direction(const double direction[3], const char *name,
                                     scaphe_error *error) {
    if (!is_finite_vector(direction)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "%s: its direction is not finite: (%g, %g, %g)",
                       name, direction[0], direction[1], direction[2]);
    }
    if (!direction[0] && !direction[1] && !direction[2]) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "%s: its direction is zero", name);
    }
    return SCAPHE_OK;
}

scaphe_status light_check(const scaphe_light *light, const char *name, scaphe_error *error) {
    if ((unsigned)light->kind > SCAPHE_SPOT) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "%s: there is no kind %d", name,
                       (int)light->kind);
    }
    if (light->kind != SCAPHE_SUN && !is_position(light->position)) {
        char position[80];
        snprintf(position, sizeof position, "%s: its position", name);
        return bad_position(position, light->position, error);
    }
    if (light->kind == SCAPHE_SPOT && !(light->cone_angle >= 0 && light->cone_angle <= 180)) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "%s: its cone angle must be from 0 to 180 degrees, not %g", name,
                       light->cone_angle);
    }
    return light->kind == SCAPHE_POINT ? SCAPHE_OK : check_direction(light->direction, name, error);
}

static light_face make_face(const local_light *light, int index, const scaphe_receivers *receivers,
                            const double origin[3]) {
    int z_axis = index / 2;
    light_face face = {.axis = {(z_axis + 1) % 3, (z_axis + 2) % 3, z_axis},
                       .z_sign = index % 2 ? -1 : 1,
                       .is_sun = light->kind == SCAPHE_SUN};
    to_face(&face, light->vector, face.light);
    for (int i = 0; face.is_sun && i < 2; i++) {
        face.shear[i] = (double)face.light[i] / face.light[2];
    }
    if (!receivers->off_surface) {
        face.contact = CONTACT_RADIUS;
        double spacing = receivers->positions.type == SCAPHE_FLOAT32 ? 0x1p-23 : 0x1p-52;
        for (int i = 0; i < 3; i++) {
            face.receiver_radius[i] =
                (float)(receivers->rounded_to / 2 + fabs(origin[face.axis[i]]) * spacing);
        }
    }
    return face;
}

static void set_cone(const scaphe_light *light, local_light *local) {
    const double *axis = light->direction;
    double largest = fmax(fmax(fabs(axis[0]), fabs(axis[1])), fabs(axis[2]));
    for (int i = 0; i < 3; i++) {
        local->spot_axis[i] = (float)(axis[i] / largest);
    }

    // Sines of small angles, so that cones of 90 and 180 degrees have exact zeros.
    double angle = light->cone_angle ? light->cone_angle : 30, radians = acos(-1) / 180;
    double cosine = sin((90 - angle) * radians), sine = sin(fmin(angle, 180 - angle) * radians);
    local->cone_cosine_squared = (float)(cosine * fabs(cosine));
    local->cone_sine_squared = (float)(sine * sine);
}

void light_to_local(const scaphe_light *light, const scaphe_receivers *receivers,
                    const double origin[3], local_light *local) {
    local->kind = light->kind;
    float *vector = local->vector;
    if (light->kind == SCAPHE_SUN) {
        direction_to_floats(light->direction, vector);
        local->face_count = 1;
        local->faces[0] =
            make_face(local, cube_face(-vector[0], -vector[1], -vector[2]), receivers, origin);
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        vector[axis] = (float)(light->position[axis] - origin[axis]);
    }
    local->face_count = FACE_COUNT;
    for (int i = 0; i < FACE_COUNT; i++) {
        local->faces[i] = make_face(local, i, receivers, origin);
    }
    if (light->kind == SCAPHE_SPOT) {
        set_cone(light, local);
    }
}
