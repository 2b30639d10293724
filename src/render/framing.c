#include "render/framing.h"

#include "render/view.h"
#include "scene/bounds.h"

enum { MOST_FRAMED_VERTICES = 20000 }; // of each mesh

#define FILLED_SHARE 0.88 // of the picture's width or height
#define SHADOW_SHARE 0.7  // of the shadow's length, kept in the picture

// A scene's front faces south.
static vec3d from_compass(scaphe_up up, double east, double south, double upward) {
    vec3d level = vec3d_along((vec3d){east, 0, 0}, north_direction(up), -south);
    return vec3d_along(level, up_direction(up), upward);
}

// The four sides of the view, pushed outwards until they hold every point.
typedef struct view_fit {
    vec3d centre, zenith;
    vec3d shadow_step; // for each unit of height
    double floor_height;
    vec3d outward[4]; // right, left, top and bottom
    double reach[4];  // from `centre`
} view_fit;

static void hold_point(view_fit *fit, vec3d point) {
    point = vec3d_sub(point, fit->centre);
    double height = vec3d_dot(point, fit->zenith) - fit->floor_height;
    vec3d shadow = vec3d_along(point, fit->shadow_step, height);
    for (int side = 0; side < 4; side++) {
        double reach =
            fmax(vec3d_dot(fit->outward[side], point), vec3d_dot(fit->outward[side], shadow));
        fit->reach[side] = fmax(fit->reach[side], reach);
    }
}

static void hold_box(view_fit *fit, const scene_bounds *box) {
    for (int i = 0; i < 8; i++) {
        hold_point(fit, box_corner(vec3d_load(box->low), vec3d_load(box->high), i));
    }
}

// Vertices frame a scene more closely than its box does, where those that stand still span the box.
static void hold_scene(view_fit *fit, const loaded_scene *scene, const scene_bounds *bounds) {
    scene_bounds held = empty_bounds();
    for (const scene_mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        size_t corners = mesh->placements || mesh->animated ? 0 : 3 * mesh->triangle_count;
        for (size_t c = 0; c < corners; c += 1 + corners / MOST_FRAMED_VERTICES) {
            const double *vertex = mesh->positions + 3 * (size_t)mesh->indices[c];
            hold_point(fit, vec3d_load(vertex));
            widen_by_point(&held, vertex);
        }
    }
    vec3d missed = vec3d_sub(bounds_half_size(bounds), bounds_half_size(&held));
    if (!(vec3d_length(missed) < 0.05 * vec3d_length(bounds_half_size(bounds)))) {
        hold_box(fit, bounds);
    }
}

// The flatter the scene, the more from above.
static vec3d default_direction(const scene_bounds *bounds, scaphe_up up) {
    vec3d half = bounds_half_size(bounds);
    double tallness = vec3d_dot(half, up_direction(up)) / fmax(vec3d_length(half), 1e-300);
    double elevation = radians(38 - 28 * tallness);
    return from_compass(up, sin(radians(32)), cos(radians(32)), tan(elevation));
}

void frame_scene(const loaded_scene *scene, const scene_bounds *bounds, scaphe_up up, double aspect,
                 render_camera *camera) {
    vec3d back = vec3d_sub(vec3d_load(camera->eye), vec3d_load(camera->target));
    render_camera turned = *camera;
    vec3d_store(turned.eye, vec3d_length(back) > 0 ? back : default_direction(bounds, up));
    vec3d_store(turned.target, (vec3d){0});
    view seen = view_through(&turned, up, 1, 1);
    vec3d sun = vec3d_load(default_sun(&turned, up).light.direction);

    view_fit fit = {bounds_middle(bounds), up_direction(up)};
    fit.shadow_step = vec3d_scale(sun, -SHADOW_SHARE / vec3d_dot(sun, fit.zenith));
    fit.floor_height = -vec3d_dot(bounds_half_size(bounds), fit.zenith);
    const double slopes[2] = {FILLED_SHARE * aspect * seen.pixel / 2,
                              FILLED_SHARE * seen.pixel / 2};
    for (int side = 0; side < 4; side++) {
        vec3d sideways = vec3d_scale(side < 2 ? seen.right : seen.up, side % 2 ? -1 : 1);
        fit.outward[side] = vec3d_along(sideways, seen.forward, -slopes[side / 2]);
        fit.reach[side] = -INFINITY;
    }
    hold_scene(&fit, scene, bounds);

    const double *reach = fit.reach;
    double distance =
        fmax((reach[0] + reach[1]) / slopes[0], (reach[2] + reach[3]) / slopes[1]) / 2;
    distance = distance > 0 ? distance : 1; // a scene of one point
    vec3d target = vec3d_along(fit.centre, seen.right, (reach[0] - reach[1]) / 2);
    target = vec3d_along(target, seen.up, (reach[2] - reach[3]) / 2);
    vec3d_store(camera->target, target);
    vec3d_store(camera->eye, vec3d_along(target, seen.forward, -distance));
}

// In the camera's own directions, but with the camera held level.
static vec3d beside_camera(const render_camera *camera, scaphe_up up, double right, double ahead,
                           double upward) {
    render_camera level = *camera;
    vec3d_store(level.up, (vec3d){0});
    vec3d side = view_through(&level, up, 1, 1).right;
    vec3d flat = vec3d_along(vec3d_scale(side, right), vec3d_cross(up_direction(up), side), ahead);
    return vec3d_along(flat, up_direction(up), upward);
}

static render_light light_of(scaphe_light light) {
    return (render_light){.light = light};
}

render_light default_sun(const render_camera *camera, scaphe_up up) {
    return light_of(sun_towards(beside_camera(camera, up, -0.88, -0.47, 1.05)));
}

render_light mirror_sun(const render_mirror *mirror, scaphe_up up) {
    vec3d across = vec3d_unit(vec3d_load(mirror->across));
    vec3d front = vec3d_unit(vec3d_cross(across, vec3d_load(mirror->upward)));
    return light_of(sun_towards(
        vec3d_add(vec3d_along(front, across, 0.1), vec3d_scale(up_direction(up), 1.1))));
}

render_light default_lamp(const scene_bounds *bounds, const render_camera *camera, scaphe_up up) {
    vec3d half = bounds_half_size(bounds);
    vec3d top =
        vec3d_along(bounds_middle(bounds), up_direction(up), vec3d_dot(half, up_direction(up)));
    vec3d offset = beside_camera(camera, up, -0.5, -0.6, 0.7);
    return light_of(point_light_at(vec3d_along(top, offset, vec3d_length(half))));
}

// In lengths of `step`; infinite if the ray misses.
static double distance_to_triangle(const vec3d corners[3], vec3d step) {
    double sides[3];
    for (int i = 0; i < 3; i++) {
        sides[i] = vec3d_dot(vec3d_cross(corners[i], corners[(i + 1) % 3]), step);
    }
    if (sides[0] * sides[1] < 0 || sides[1] * sides[2] < 0 || sides[2] * sides[0] < 0) {
        return INFINITY;
    }
    double distance =
        vec3d_dot(vec3d_triangle_normal(corners), corners[0]) / (sides[0] + sides[1] + sides[2]);
    return distance > 0 ? distance : INFINITY;
}

// Meshes with many copies are furniture and not walls, so they are left out.
static double distance_to_wall(const loaded_scene *scene, vec3d start, vec3d step) {
    double nearest = INFINITY;
    for (const scene_mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        for (size_t t = 0; t < mesh->triangle_count && !mesh->placements && !mesh->material.glass;
             t++) {
            vec3d corners[3];
            for (int i = 0; i < 3; i++) {
                const double *position = mesh->positions + 3 * (size_t)mesh->indices[3 * t + i];
                corners[i] = vec3d_sub(vec3d_load(position), start);
            }
            double distance = distance_to_triangle(corners, step);
            nearest = distance < nearest ? distance : nearest;
        }
    }
    return nearest;
}

bool indoor_lamp(const loaded_scene *scene, const render_camera *camera, scaphe_up up,
                 render_light *lamp) {
    vec3d eye = vec3d_load(camera->eye);
    if (isinf(distance_to_wall(scene, eye, up_direction(up)))) {
        return false;
    }
    vec3d step = beside_camera(camera, up, 0.35, 0.7, 0.8);
    double distance = distance_to_wall(scene, eye, step);
    if (isinf(distance)) {
        return false;
    }
    *lamp = light_of(point_light_at(vec3d_along(eye, step, 0.6 * distance)));
    return true;
}

render_mirror default_mirror(const scene_bounds *bounds, scaphe_up up) {
    vec3d half = bounds_half_size(bounds);
    double radius = vec3d_length(half);
    double height = vec3d_dot(half, up_direction(up));

    // It must not sink into the floor, where it would win some pixels and show sky in them.
    vec3d corner = from_compass(up, -half.x - 0.45 * radius, 1.7 * radius, -height);
    render_mirror mirror;
    vec3d_store(mirror.corner, vec3d_add(bounds_middle(bounds), corner));
    vec3d_store(mirror.across, from_compass(up, 0, -2.4 * radius, 0));
    vec3d_store(mirror.upward, from_compass(up, 0, 0, 2 * height + 0.55 * radius));
    return mirror;
}

bool project_point(const render_frame *frame, scaphe_up up, const double point[3],
                   double pixel[2]) {
    view seen = view_through(&frame->camera, up, frame->width, frame->height);
    vec3d offset = vec3d_sub(vec3d_load(point), seen.eye);
    double distance = vec3d_dot(offset, seen.forward);
    double pixel_side = seen.pixel * (seen.perspective ? distance : 1);
    pixel[0] = frame->width / 2.0 + vec3d_dot(offset, seen.right) / pixel_side;
    pixel[1] = frame->height / 2.0 - vec3d_dot(offset, seen.up) / pixel_side;
    return distance > 0;
}
