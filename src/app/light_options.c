#include "app/light_options.h"

#include "app/values.h"

#include <math.h>
#include <string.h>

size_t read_coordinates(const char *text, double *numbers, size_t least, size_t most) {
    size_t count = read_numbers(text, numbers, least, most);
    for (size_t i = 0; i < count; i++) {
        if (fabs(numbers[i]) > SCAPHE_MAX_COORDINATE) {
            return 0;
        }
    }
    return count;
}

static scaphe_status read_position(const char *text, double xyz[3], scaphe_error *error) {
    if (!read_coordinates(text, xyz, 3, 3)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "expected X,Y,Z: three finite numbers up to %g",
                       SCAPHE_MAX_COORDINATE);
    }
    return SCAPHE_OK;
}

scaphe_status parse_point(const char *text, void *field, scaphe_error *error) {
    optional_point *point = field;
    point->given = true;
    return read_position(text, point->xyz, error);
}

static scaphe_status add_light(light_list *list, const scaphe_light *light, scaphe_error *error) {
    const double *direction = light->direction;
    if (light->kind != SCAPHE_POINT && !direction[0] && !direction[1] && !direction[2]) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the light's direction is zero");
    }
    if (list->count == RENDER_MAX_LIGHTS) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the limit is %d lights", RENDER_MAX_LIGHTS);
    }
    list->lights[list->count++] = *light;
    return SCAPHE_OK;
}

static scaphe_status parse_sun(const char *text, void *field, scaphe_error *error) {
    scaphe_light light = {.kind = SCAPHE_SUN};
    if (!read_numbers(text, light.direction, 3, 3)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "expected X,Y,Z: three finite numbers");
    }
    return add_light(field, &light, error);
}

static scaphe_status parse_point_light(const char *text, void *field, scaphe_error *error) {
    scaphe_light light = {.kind = SCAPHE_POINT};
    scaphe_status status = read_position(text, light.position, error);
    return status ? status : add_light(field, &light, error);
}

static scaphe_status parse_spot_light(const char *text, void *field, scaphe_error *error) {
    double numbers[7] = {[6] = 30};
    if (!read_coordinates(text, numbers, 6, 7)) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "expected its place, the way that it shines and, if not 30, its angle: "
                       "X,Y,Z,DX,DY,DZ[,DEG]");
    }
    scaphe_light light = {.kind = SCAPHE_SPOT, .cone_angle = numbers[6]};
    if (light.cone_angle <= 0 || light.cone_angle > 180) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the angle must be above 0 and at most 180");
    }
    memcpy(light.position, numbers, sizeof light.position);
    memcpy(light.direction, numbers + 3, sizeof light.direction);
    return add_light(field, &light, error);
}

const option_spec light_options[] = {
    {"sun", "X,Y,Z", "A distant light, by the direction towards it, of any length.", parse_sun},
    {"point-light", "X,Y,Z", "A light at a place, which shines every way.", parse_point_light},
    {"spot-light", "X,Y,Z,DX,DY,DZ[,DEG]",
     "A light at a place, the way that it shines, and the angle from its axis to its rim "
     "(default 30).",
     parse_spot_light},
    {0},
};

static scaphe_status parse_up(const char *text, void *field, scaphe_error *error) {
    return read_choice(text, (const char *const[]){"y", "z", NULL}, field, error);
}

const option_spec up_options[] = {
    {"up", "y|z", "The model's up axis (default y). North is -Z with y up, and +Y with z up.",
     parse_up},
    {0},
};
