#include "app/viewer/viewer.h"

#include "render/view.h"

#define STEEPEST 89.5
#define ZOOM_STEP 0.88
#define ORTHOGRAPHIC_STAND_IN 20.0 // an angle of view

vec3d swing_direction(vec3d direction, scaphe_up up, double turn, double rise) {
    vec3d zenith = up_direction(up), south = vec3d_scale(north_direction(up), -1);
    double east = direction.x, along = vec3d_dot(direction, south);
    double azimuth = (east == 0 && along == 0 ? 0 : atan2(east, along)) + turn;
    double elevation = atan2(vec3d_dot(direction, zenith), hypot(east, along)) + rise;
    elevation = fmax(-radians(STEEPEST), fmin(elevation, radians(STEEPEST)));
    vec3d level = vec3d_along((vec3d){sin(azimuth), 0, 0}, south, cos(azimuth));
    return vec3d_scale(vec3d_along(vec3d_scale(level, cos(elevation)), zenith, sin(elevation)),
                       vec3d_length(direction));
}

// From here on it is the user's: level and in perspective, so that options can describe it.
static render_camera *take_camera(viewer *shown) {
    render_camera *camera = &shown->set->frame.camera;
    if (camera->fov == 0) {
        vec3d target = vec3d_load(camera->target);
        vec3d back = vec3d_unit(vec3d_sub(vec3d_load(camera->eye), target));
        camera->fov = ORTHOGRAPHIC_STAND_IN;
        vec3d_store(camera->eye,
                    vec3d_along(target, back, camera->height / 2 / tan(radians(camera->fov / 2))));
    }
    vec3d_store(camera->up, (vec3d){0});
    shown->set->file_camera = NULL;
    shown->changed = true;
    return camera;
}

void viewer_orbit(viewer *shown, double x, double y) {
    render_camera *camera = take_camera(shown);
    vec3d target = vec3d_load(camera->target), back = vec3d_sub(vec3d_load(camera->eye), target);
    double rate = FULL_TURN / 2 / shown->set->frame.height;
    back = swing_direction(back, shown->set->settings.up, -x * rate, y * rate);
    vec3d_store(camera->eye, vec3d_add(target, back));
}

void viewer_pan(viewer *shown, double x, double y) {
    render_camera *camera = take_camera(shown);
    const render_frame *frame = &shown->set->frame;
    view seen = view_through(camera, shown->set->settings.up, frame->width, frame->height);
    vec3d target = vec3d_load(camera->target);
    double pixel = seen.pixel * vec3d_length(vec3d_sub(target, seen.eye));
    vec3d shift = vec3d_along(vec3d_scale(seen.right, -x * pixel), seen.up, y * pixel);
    vec3d_store(camera->eye, vec3d_add(seen.eye, shift));
    vec3d_store(camera->target, vec3d_add(target, shift));
}

void viewer_zoom(viewer *shown, double steps) {
    render_camera *camera = take_camera(shown);
    vec3d target = vec3d_load(camera->target), back = vec3d_sub(vec3d_load(camera->eye), target);
    double now = vec3d_length(back), radius = viewer_radius(shown);
    double distance = now * pow(ZOOM_STEP, steps);
    distance = fmax(fmin(now, radius * 1e-5), fmin(distance, fmax(now, radius * 1e3)));
    vec3d_store(camera->eye, vec3d_along(target, back, distance / now));
}
