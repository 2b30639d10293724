#include "app/viewer/viewer.h"

#include "render/framing.h"
#include "render/view.h"

#include <string.h>

enum { STEPS_IN_CIRCLE = 36, SECONDS_IN_STEP = 600 };

#define GRAB_SHARE 0.025   // of the picture's height: how near to a dot is on it
#define LEAST_RADIUS 0.267 // the real sun's, in degrees
#define MOST_RADIUS 20.0

static const scaphe_light *first_light(const viewer *shown) {
    return &shown->set->frame.lights[0].light;
}

// From here on the lights are the user's, and neither the file nor the clock moves this one.
static render_light *take_light(viewer *shown, int index) {
    shown->set->file_lights = false;
    shown->has_clock &= index != 0;
    shown->changed = true;
    return &shown->set->frame.lights[index];
}

static vec3d turned(const viewer *shown, vec3d vector, double angle) {
    vec3d zenith = up_direction(shown->set->settings.up);
    vec3d upright = vec3d_scale(zenith, vec3d_dot(vector, zenith));
    return vec3d_along(vec3d_along(upright, vec3d_sub(vector, upright), cos(angle)),
                       vec3d_cross(zenith, vector), sin(angle));
}

static bool circle_is_in_view(const viewer *shown) {
    const render_frame *frame = &shown->set->frame;
    vec3d middle = viewer_middle(shown);
    vec3d offset = vec3d_sub(vec3d_load(first_light(shown)->position), middle);
    bool in_view = true;
    for (int step = 0; step < STEPS_IN_CIRCLE; step++) {
        double point[3], pixel[2];
        vec3d_store(point,
                    vec3d_add(middle, turned(shown, offset, FULL_TURN * step / STEPS_IN_CIRCLE)));
        in_view &= project_point(frame, shown->set->settings.up, point, pixel) &&
                   fabs(pixel[0] / frame->width - 0.5) < 0.46 &&
                   fabs(pixel[1] / frame->height - 0.5) < 0.46;
    }
    return in_view;
}

void viewer_place_lamp(viewer *shown) {
    stage *set = shown->set;
    render_frame *frame = &set->frame;
    scaphe_up up = set->settings.up;
    if (first_light(shown)->kind == SCAPHE_SUN) {
        frame->lights[0].light = default_lamp(&set->bounds, &frame->camera, up).light;
    }
    // The camera backs away with the bottom of its picture held still, until the dot shows.
    render_camera *camera = &frame->camera;
    for (int i = 0; i < 50 && set->own_camera && !circle_is_in_view(shown); i++) {
        view seen = view_through(camera, up, frame->width, frame->height);
        vec3d target = vec3d_load(camera->target);
        double distance = vec3d_length(vec3d_sub(target, seen.eye));
        target = vec3d_along(target, seen.up, 0.03 * distance * seen.pixel * frame->height / 2);
        vec3d_store(camera->target, target);
        vec3d_store(camera->eye, vec3d_along(target, seen.forward, -1.03 * distance));
    }
}

int viewer_light_at(const viewer *shown, double x, double y) {
    const render_frame *frame = &shown->set->frame;
    int found = -1;
    double nearest = GRAB_SHARE * frame->height;
    for (int i = 0; i < (int)frame->light_count; i++) {
        const scaphe_light *light = &frame->lights[i].light;
        double pixel[2];
        if (light->kind != SCAPHE_SUN &&
            project_point(frame, shown->set->settings.up, light->position, pixel) &&
            hypot(pixel[0] - x, pixel[1] - y) < nearest) {
            nearest = hypot(pixel[0] - x, pixel[1] - y);
            found = i;
        }
    }
    return found;
}

void viewer_drag_light(viewer *shown, int index, double x, double y) {
    const render_frame *frame = &shown->set->frame;
    scaphe_up up = shown->set->settings.up;
    scaphe_light *light = &take_light(shown, index)->light;
    if (light->kind == SCAPHE_SUN) {
        double rate = FULL_TURN / 2 / frame->height;
        vec3d_store(light->direction,
                    swing_direction(vec3d_load(light->direction), up, x * rate, -y * rate));
        return;
    }
    // Its dot follows the pointer, and a spot stays aimed at the same place.
    view seen = view_through(&frame->camera, up, frame->width, frame->height);
    vec3d position = vec3d_load(light->position);
    double distance = fabs(vec3d_dot(vec3d_sub(position, seen.eye), seen.forward));
    double pixel = seen.pixel * (seen.perspective ? distance : 1);
    vec3d shift = vec3d_along(vec3d_scale(seen.right, x * pixel), seen.up, -y * pixel);
    if (light->kind == SCAPHE_SPOT) {
        vec3d aim = vec3d_scale(vec3d_unit(vec3d_load(light->direction)),
                                light_reach(&shown->set->bounds, light));
        vec3d_store(light->direction, vec3d_sub(aim, shift));
    }
    vec3d_store(light->position, vec3d_add(position, shift));
}

void viewer_step_light(viewer *shown, double steps) {
    if (shown->has_clock) {
        viewer_move_clock(shown, steps * SECONDS_IN_STEP);
        return;
    }
    scaphe_light *light = &take_light(shown, 0)->light;
    bool sun = light->kind == SCAPHE_SUN;
    double *moved = sun ? light->direction : light->position;
    vec3d pivot = sun ? (vec3d){0} : viewer_middle(shown);
    vec3d offset = vec3d_sub(vec3d_load(moved), pivot);

    // A light straight overhead would have no circle to go round.
    double size = sun ? vec3d_length(offset) : viewer_radius(shown);
    if (vec3d_length(vec3d_cross(offset, up_direction(shown->set->settings.up))) < 0.01 * size) {
        offset.x += 0.3 * size;
    }
    double angle = steps * FULL_TURN / STEPS_IN_CIRCLE;
    vec3d_store(moved, vec3d_add(pivot, turned(shown, offset, angle)));
    if (light->kind == SCAPHE_SPOT) {
        vec3d_store(light->direction, turned(shown, vec3d_load(light->direction), angle));
    }
}

// How large the light looks from the scene's middle, in degrees.
static double angular_radius(const viewer *shown, const render_light *light) {
    double reach = light_reach(&shown->set->bounds, &light->light);
    return light->light.kind == SCAPHE_SUN ? light->radius
                                           : atan(light->radius / reach) / radians(1);
}

static void set_angular_radius(const viewer *shown, render_light *light, double degrees) {
    double reach = light_reach(&shown->set->bounds, &light->light);
    degrees = fmin(degrees, MOST_RADIUS);
    light->radius = light->light.kind == SCAPHE_SUN ? degrees : reach * tan(radians(degrees));
}

void viewer_change_light_kind(viewer *shown) {
    render_light *changed = take_light(shown, 0);
    scaphe_light *light = &changed->light;
    double degrees = angular_radius(shown, changed);
    vec3d middle = viewer_middle(shown), offset = vec3d_sub(vec3d_load(light->position), middle);
    if (vec3d_length(offset) == 0) {
        offset = up_direction(shown->set->settings.up);
    }
    if (light->kind == SCAPHE_POINT) {
        light->kind = SCAPHE_SPOT;
        light->cone_angle =
            round(atan2(viewer_radius(shown), vec3d_length(offset)) / radians(1)) + 3;
        vec3d_store(light->direction, vec3d_scale(offset, -1));
    } else if (light->kind == SCAPHE_SPOT) {
        shown->lamp_distance = vec3d_length(offset);
        *light = sun_towards(vec3d_unit(offset));
    } else {
        vec3d direction = vec3d_unit(vec3d_load(light->direction));
        *light = point_light_at(vec3d_along(middle, direction, shown->lamp_distance));
    }
    changed->inner_cone_angle = 0;
    set_angular_radius(shown, changed, degrees);
}

void viewer_resize_light(viewer *shown, int steps) {
    render_frame *frame = &shown->set->frame;
    double degrees = angular_radius(shown, frame->lights) * pow(2, steps);
    degrees = degrees > 0.9 * LEAST_RADIUS ? degrees : steps > 0 ? LEAST_RADIUS : 0;
    set_angular_radius(shown, frame->lights, degrees);
    const scaphe_gl_method_info *method = render_describe(render_frame_method(frame));
    if (degrees > 0 && !method->soft) {
        viewer_notice(shown, "%s draws only hard shadows; n changes the method", method->name);
    }
}

void viewer_move_clock(viewer *shown, double seconds) {
    stage *set = shown->set;
    scaphe_site site = place_site(&set->settings.moment.place, set->settings.up);
    double time = round(shown->clock.time + seconds);
    scaphe_sun sun;
    scaphe_error error;
    if (scaphe_sun_position(&site, time, &sun, &error)) {
        shown->light_moves = false;
        viewer_notice(shown, "%s", error.message);
        return;
    }
    shown->clock.time = time;
    shown->sun_altitude = sun.altitude;
    memcpy(set->frame.lights[0].light.direction, sun.direction, sizeof sun.direction);
    shown->changed = true;
}
