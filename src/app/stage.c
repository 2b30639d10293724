#include "app/stage.h"

#include "app/models.h"
#include "core/vec3.h"
#include "render/demo.h"
#include "render/framing.h"
#include "render/view.h"
#include "scene/bounds.h"

#include <string.h>

enum { DEFAULT_WIDTH = 1920, DEFAULT_HEIGHT = 1080, BOUNDED_POSES = 8 };

#define FRAMED_FOV 35.0
#define PLACED_FOV 50.0
#define LARGEST_SUN 45.0 // angular radius

// The floor and the camera stay where they are throughout an animation.
static scaphe_status find_bounds(stage *set, scaphe_error *error) {
    loaded_scene *scene = &set->scene;
    set->bounds = scene->bounds;
    scaphe_status status = SCAPHE_OK;
    for (int i = 1; i <= BOUNDED_POSES && scene->duration > 0 && !status; i++) {
        status = scene_pose(scene, scene->duration * i / BOUNDED_POSES, error);
        widen_by_point(&set->bounds, scene->bounds.low);
        widen_by_point(&set->bounds, scene->bounds.high);
    }
    return status;
}

static scaphe_status load_scene(stage *set, path_list models, scaphe_error *error) {
    if (models.count == 0) {
        set->settings.up = SCAPHE_UP_Y;
        return build_demo(&set->scene, error);
    }
    scene_options options = {set->tracer, .smooth_normals = true,
                             .animation = set->settings.animation};
    return load_models(models, &options, &set->scene, error);
}

// NULL if the choice is for none of them.
static scaphe_status find_file_camera(const camera_choice *choice, const loaded_scene *scene,
                                      const scene_camera **found, scaphe_error *error) {
    *found = NULL;
    if (!choice->name) {
        bool placed = choice->eye.given || choice->target.given;
        *found = scene->camera_count > 0 && !placed ? scene->cameras : NULL;
        return SCAPHE_OK;
    }
    if (!strcmp(choice->name, "auto")) {
        return SCAPHE_OK;
    }
    int index = -1;
    for (size_t i = scene->camera_count; i-- > 0;) {
        index = strcmp(scene->cameras[i].name, choice->name) ? index : (int)i;
    }
    if (index < 0 &&
        read_whole_number(choice->name, 0, (int)scene->camera_count - 1, &index, NULL)) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "there is no camera '%.80s': the scene has %zu (see 'scaphe info')",
                       choice->name, scene->camera_count);
    }
    *found = &scene->cameras[index];
    return SCAPHE_OK;
}

static render_camera follow_file_camera(const scene_camera *given, const scene_bounds *bounds,
                                        double fov) {
    render_camera camera = {.fov = fov > 0 ? fov : given->fov, .height = given->height};
    vec3d eye = vec3d_load(given->eye);
    scaphe_light at_eye = point_light_at(eye);
    double distance = light_reach(bounds, &at_eye);
    vec3d_store(camera.eye, eye);
    vec3d_store(camera.target,
                vec3d_along(eye, vec3d_load(given->forward), distance > 0 ? distance : 1));
    memcpy(camera.up, given->up, sizeof camera.up);
    return camera;
}

scaphe_status choose_camera(const camera_choice *choice, const loaded_scene *scene,
                            const scene_bounds *bounds, scaphe_up up, render_frame *frame,
                            scaphe_error *error) {
    const scene_camera *from_file = NULL;
    scaphe_status status = find_file_camera(choice, scene, &from_file, error);
    frame->width = choice->size.width ? choice->size.width : DEFAULT_WIDTH;
    frame->height = choice->size.height ? choice->size.height : DEFAULT_HEIGHT;
    render_camera *camera = &frame->camera;
    if (status || from_file) {
        if (from_file && from_file->aspect > 0 && !choice->size.width) {
            frame->width =
                (int)lround(fmax(1, fmin(DEFAULT_HEIGHT * from_file->aspect, RENDER_MAX_SIDE)));
        }
        *camera = from_file ? follow_file_camera(from_file, bounds, choice->fov) : *camera;
        return status;
    }
    camera->fov = choice->fov > 0 ? choice->fov : choice->eye.given ? PLACED_FOV : FRAMED_FOV;
    vec3d target = choice->target.given ? vec3d_load(choice->target.xyz) : bounds_middle(bounds);
    if (choice->eye.given) {
        memcpy(camera->eye, choice->eye.xyz, sizeof camera->eye);
        if (vec3d_length(vec3d_sub(target, vec3d_load(camera->eye))) == 0) {
            target =
                vec3d_along(target, north_direction(up), vec3d_length(bounds_half_size(bounds)));
        }
        vec3d_store(camera->target, target);
        return SCAPHE_OK;
    }
    frame_scene(scene, bounds, up, (double)frame->width / frame->height, camera);
    if (choice->target.given) {
        vec3d back = vec3d_sub(vec3d_load(camera->eye), vec3d_load(camera->target));
        vec3d_store(camera->eye, vec3d_add(target, back));
        vec3d_store(camera->target, target);
    }
    return SCAPHE_OK;
}

static scaphe_status place_camera(stage *set, bool demo, scaphe_error *error) {
    const camera_choice *choice = &set->settings.camera;
    render_frame *frame = &set->frame;
    scene_bounds framed = set->bounds;
    for (int i = 0; i < 2 && frame->has_mirror; i++) {
        vec3d diagonal =
            vec3d_add(vec3d_load(frame->mirror.across), vec3d_load(frame->mirror.upward));
        double corner[3];
        vec3d_store(corner, vec3d_along(vec3d_load(frame->mirror.corner), diagonal, i));
        widen_by_point(&framed, corner);
    }
    scaphe_status status = find_file_camera(choice, &set->scene, &set->file_camera, error);
    if (!status) {
        status = choose_camera(choice, &set->scene, &framed, set->settings.up, frame, error);
    }
    set->own_camera = !set->file_camera && !choice->eye.given && !choice->target.given;
    if (demo && set->own_camera && !choice->name && !frame->has_mirror &&
        2 * frame->width > 3 * frame->height) {
        frame->camera = demo_camera;
        frame->camera.fov = choice->fov > 0 ? choice->fov : demo_camera.fov;
    }
    return status;
}

// What the light gives to the middle of the scene, in lux.
static double illuminance(const scene_light *given, const scene_bounds *bounds) {
    double reach = given->light.kind == SCAPHE_SUN ? 1 : light_reach(bounds, &given->light);
    float brightest = fmaxf(given->colour[0], fmaxf(given->colour[1], given->colour[2]));
    return brightest * given->intensity / (reach * reach);
}

// They keep their strengths among themselves, and the exposure suits them together.
static void follow_file_lights(stage *set) {
    const loaded_scene *scene = &set->scene;
    double squares = 0;
    for (size_t i = 0; i < scene->light_count; i++) {
        squares += pow(illuminance(&scene->lights[i], &set->bounds), 2);
    }
    render_frame *frame = &set->frame;
    frame->light_count = 0;
    for (size_t i = 0; i < scene->light_count && frame->light_count < RENDER_MAX_LIGHTS; i++) {
        const scene_light *given = &scene->lights[i];
        double strength = illuminance(given, &set->bounds) / sqrt(squares);
        if (strength > 0) {
            render_light *light = &frame->lights[frame->light_count++];
            light->light = given->light;
            light->inner_cone_angle = given->inner_cone_angle;
            float brightest = fmaxf(given->colour[0], fmaxf(given->colour[1], given->colour[2]));
            vec3d_store_floats(light->colour,
                               vec3d_scale(vec3d_load_floats(given->colour), strength / brightest));
        }
    }
}

static scaphe_status take_given_lights(stage *set, scaphe_error *error) {
    const stage_settings *settings = &set->settings;
    render_frame *frame = &set->frame;
    if (moment_given(&settings->moment)) {
        scaphe_light *sun = &frame->lights[frame->light_count++].light;
        scaphe_status status = moment_sun(&settings->moment, settings->up, sun->direction, error);
        if (status) {
            return status;
        }
    }
    if (frame->light_count + settings->lights.count > RENDER_MAX_LIGHTS) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the limit is %d lights", RENDER_MAX_LIGHTS);
    }
    for (size_t i = 0; i < settings->lights.count; i++) {
        frame->lights[frame->light_count++].light = settings->lights.lights[i];
    }

    // Together they should not wash the picture out.
    for (size_t i = 0; i < frame->light_count && frame->light_count > 1; i++) {
        vec3d_store_floats(
            frame->lights[i].colour,
            vec3d_scale((vec3d){1, 0.96, 0.9}, pow((double)frame->light_count, -0.85)));
    }
    return SCAPHE_OK;
}

static render_light made_up_light(const stage *set, bool demo) {
    const render_frame *frame = &set->frame;
    scaphe_up up = set->settings.up;
    render_light lamp;
    if (!set->own_camera && !demo && indoor_lamp(&set->scene, &frame->camera, up, &lamp)) {
        return lamp;
    }
    if (frame->has_mirror) {
        return mirror_sun(&frame->mirror, up);
    }
    return demo ? demo_sun : default_sun(&frame->camera, up);
}

static scaphe_status size_lights(const radius_list *given, render_frame *frame,
                                 scaphe_error *error) {
    if (given->count > 1 && given->count != frame->light_count) {
        return failure(
            error, SCAPHE_BAD_ARGUMENT,
            "there are %zu values of --light-radius for %zu lights; give one, or one each",
            given->count, frame->light_count);
    }
    for (size_t i = 0; i < frame->light_count; i++) {
        render_light *light = &frame->lights[i];
        light->radius = given->radii[given->count > 1 ? i : 0];
        if (light->light.kind == SCAPHE_SUN && light->radius > LARGEST_SUN) {
            return failure(error, SCAPHE_BAD_ARGUMENT,
                           "a sun's --light-radius is in degrees, and at most %g", LARGEST_SUN);
        }
    }
    return SCAPHE_OK;
}

static scaphe_status place_lights(stage *set, bool demo, scaphe_error *error) {
    render_frame *frame = &set->frame;
    scaphe_status status = take_given_lights(set, error);
    if (!status && frame->light_count == 0) {
        follow_file_lights(set);
        set->file_lights = frame->light_count > 0;
        if (set->scene.light_count > RENDER_MAX_LIGHTS) {
            tell_user("warning: only the first %d of the scene's %zu lights are used",
                      RENDER_MAX_LIGHTS, set->scene.light_count);
        }
    }
    if (!status && frame->light_count == 0) {
        frame->lights[frame->light_count++] = made_up_light(set, demo);
        set->own_lights = true;
    }
    return status ? status : size_lights(&set->settings.radii, frame, error);
}

static scaphe_status pose_at_start(stage *set, scaphe_error *error) {
    double time = set->settings.animation_time;
    double duration = set->scene.duration;
    if (time > duration * (1 + 1e-6)) {
        tell_user("warning: --time %g is past the end of the animation, at %g s", time, duration);
    }
    return duration > 0 ? scene_pose(&set->scene, time, error) : SCAPHE_OK;
}

scaphe_status stage_open(stage *set, const stage_settings *settings, path_list models,
                         scaphe_error *error) {
    *set = (stage){.settings = *settings};
    scaphe_status status = scaphe_tracer_create(NULL, &set->tracer, error);
    if (status || (status = load_scene(set, models, error)) || (status = find_bounds(set, error)) ||
        (status = pose_at_start(set, error))) {
        return status;
    }
    const mirror_choice *mirror = &settings->mirror;
    set->frame = (render_frame){
        .method = settings->method,
        .device = settings->device,
        .raster = settings->raster,
        .antialiasing = settings->antialiasing,
        .has_mirror = mirror->wanted,
        .mirror = mirror->placed ? mirror->mirror : default_mirror(&set->bounds, set->settings.up),
        .overlays = settings->overlays,
    };
    status = place_camera(set, models.count == 0, error);
    return status ? status : place_lights(set, models.count == 0, error);
}

void stage_close(stage *set) {
    renderer_destroy(set->painter);
    scene_free(&set->scene);
    scaphe_tracer_destroy(set->tracer);
    *set = (stage){0};
}

scaphe_status stage_create_renderer(stage *set, scaphe_gl_loader loader, scaphe_error *error) {
    const stage_settings *settings = &set->settings;
    renderer_desc desc = {set->tracer,
                          &set->scene,
                          loader,
                          settings->up,
                          .floor_under = settings->no_floor ? NULL : &set->bounds,
                          .all_opaque = settings->all_opaque};
    return renderer_create(&desc, &set->painter, error);
}

void stage_follow_camera(stage *set) {
    if (set->file_camera) {
        set->frame.camera =
            follow_file_camera(set->file_camera, &set->bounds, set->settings.camera.fov);
    }
}

scaphe_status stage_set_time(stage *set, double seconds, scaphe_error *error) {
    scaphe_status status = scene_pose(&set->scene, seconds, error);
    if (status) {
        return status;
    }
    stage_follow_camera(set);
    if (set->file_lights) {
        follow_file_lights(set);
    }
    return set->painter ? renderer_follow_pose(set->painter, error) : SCAPHE_OK;
}

bool stage_has_cutouts(const stage *set) {
    bool found = false;
    for (size_t i = 0; i < set->scene.mesh_count; i++) {
        found |= set->scene.meshes[i].material.cutout_texture != NULL;
    }
    return found && !set->settings.all_opaque;
}

void stage_warn_of_cutouts(const stage *set) {
    if (stage_has_cutouts(set)) {
        tell_user("warning: stencil volumes cannot let light through cut-outs, so these cast "
                  "whole triangles");
    }
}

void stage_warn_of_method(const stage *set, render_method method) {
    const scaphe_gl_method_info *info = render_describe(method);
    if (!info || method == RENDER_NO_SHADOWS) {
        return;
    }
    if (!info->cutouts) {
        stage_warn_of_cutouts(set);
    }
    bool has_radius = false;
    for (size_t i = 0; i < set->frame.light_count; i++) {
        has_radius |= set->frame.lights[i].radius > 0;
    }
    if (has_radius && !info->soft) {
        tell_user("warning: %s makes hard shadows, and ignores --light-radius", info->name);
    }
}
