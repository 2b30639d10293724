#include "app/viewer/viewer.h"

#include "app/png_file.h"
#include "scene/bounds.h"

#include <string.h>
#include <unistd.h>

#define LIGHT_STEPS_PER_SECOND 4.0

void viewer_notice(viewer *shown, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(shown->notice, sizeof shown->notice, format, arguments);
    va_end(arguments);
    shown->changed = true;
}

vec3d viewer_middle(const viewer *shown) {
    return bounds_middle(&shown->set->bounds);
}

double viewer_radius(const viewer *shown) {
    double radius = vec3d_length(bounds_half_size(&shown->set->bounds));
    return radius > 0 ? radius : 1;
}

void viewer_close(viewer *shown) {
    if (shown->set) {
        stage_close(shown->set);
    }
    for (size_t i = 0; i < shown->model_count; i++) {
        free(shown->models[i]);
    }
    free(shown->models);
    free(shown->set);
}

// Another model has coordinates and names of its own, so only the choices that need neither stay.
static stage_settings settings_for_next_model(const viewer *shown) {
    const stage_settings *first = &shown->settings;
    const render_frame *frame = &shown->set->frame;
    return (stage_settings){
        .camera.size = {frame->width, frame->height},
        .up = first->up,
        .moment = first->moment,
        .no_floor = first->no_floor,
        .all_opaque = first->all_opaque,
        .mirror.wanted = frame->has_mirror,
        .method = frame->method,
        .device = frame->device,
        .raster = frame->raster,
        .antialiasing = frame->antialiasing,
        .overlays = frame->overlays,
    };
}

static scaphe_status load(viewer *next, path_list models, scaphe_error *error) {
    next->set = calloc(1, sizeof *next->set);
    next->models = calloc(models.count + 1, sizeof *next->models);
    bool allocated = next->set && next->models;
    while (allocated && next->model_count < models.count) {
        char *path = strdup(models.paths[next->model_count]);
        next->models[next->model_count++] = path;
        allocated = path != NULL;
    }
    if (!allocated) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory");
    }
    const moment_options *moment = &next->settings.moment;
    next->has_clock = moment_given(moment);
    scaphe_status status = stage_open(next->set, &next->settings, models, error);
    if (!status && next->has_clock) {
        status = resolve_time_at(&moment->place, &moment->time, &next->clock, error);
    }
    return status ? status : stage_create_renderer(next->set, next->loader, error);
}

static void start_still(viewer *shown) {
    stage *set = shown->set;
    set->frame.overlays |= SHOW_LIGHTS;
    shown->animation_time = fmin(set->settings.animation_time, set->scene.duration);
    shown->lamp_distance = 2 * viewer_radius(shown);
    if (set->own_lights) {
        viewer_place_lamp(shown);
    }
    if (shown->has_clock) {
        viewer_move_clock(shown, 0);
    }
    shown->first_camera = set->frame.camera;
    shown->first_file_camera = set->file_camera;
    stage_warn_of_method(set, render_frame_method(&set->frame));
    if (set->scene.duration > 0) {
        viewer_notice(shown, "k plays the animation");
    }
}

scaphe_status viewer_open(viewer *shown, path_list models, scaphe_error *error) {
    viewer next = {shown->set ? settings_for_next_model(shown) : shown->settings, shown->loader,
                   .shadows_off = shown->shadows_off, .help_shown = shown->help_shown,
                   .changed = true};
    scaphe_status status = load(&next, models, error);
    if (status) {
        viewer_close(&next);
        return status;
    }
    start_still(&next);
    viewer_close(shown);
    *shown = next;
    return SCAPHE_OK;
}

void viewer_advance(viewer *shown, double seconds) {
    if (shown->light_moves) {
        viewer_step_light(shown, seconds * LIGHT_STEPS_PER_SECOND);
    }
    if (shown->playing) {
        shown->animation_time = fmod(shown->animation_time + seconds, shown->set->scene.duration);
        shown->changed = true;
    }
}

scaphe_status viewer_frame(viewer *shown, render_frame *frame, scaphe_error *error) {
    stage *set = shown->set;
    scaphe_status status = SCAPHE_OK;
    if (set->scene.duration > 0 && shown->animation_time != set->settings.animation_time) {
        set->settings.animation_time = shown->animation_time;
        status = stage_set_time(set, shown->animation_time, error);
    }
    *frame = set->frame;
    frame->method = shown->shadows_off ? RENDER_NO_SHADOWS : frame->method;
    if (shown->has_clock && shown->sun_altitude <= 0) {
        memmove(frame->lights, frame->lights + 1, --frame->light_count * sizeof *frame->lights);
    }
    return status;
}

scaphe_status viewer_save_picture(viewer *shown, scaphe_error *error) {
    char path[32];
    unsigned number = 0;
    do {
        snprintf(path, sizeof path, "scaphe-%03u.png", ++number);
    } while (access(path, F_OK) == 0);

    render_frame frame;
    picture image = {0};
    scaphe_status status = viewer_frame(shown, &frame, error);
    if (!status && !(status = render_picture(shown->set->painter, &frame, &image, NULL, error)) &&
        !(status = save_png(path, &image, error))) {
        viewer_notice(shown, "Saved %s", path);
        tell_user("saved %s", path);
    }
    free(image.pixels);
    return status;
}
