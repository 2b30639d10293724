// From a frame as the caller states it to a job in local coordinates.
#include "render/clock.h"
#include "render/state.h"
#include "scene/bounds.h"

// Depth is a float, so it is as precise with the near plane this close to the eye: a share of the
// distance to the target, or to the scene's far side, whichever gives less.
#define NEAR_SHARE_OF_TARGET 1e-7
#define NEAR_SHARE_OF_SCENE 1e-9

// ZP+ draws casters onto the near rectangle, which must be larger than their rounding.
#define ZP_PLUS_NEAR_FACTOR 1e3

// As a share of the scene's size: more than rounding, so that a mirror hides the wall it lies in.
#define MIRROR_THICKNESS 4e-6

const char *render_pass_name(render_pass pass) {
    static const char *const names[PASS_COUNT] = {"prepare", "visibility",   "shadows",
                                                  "shading", "antialiasing", "read_back"};
    return names[pass];
}

void end_pass(frame_job *job, render_pass pass) {
    if (job->stats) {
        glFinish();
        double now = clock_milliseconds();
        job->stats->pass_ms[pass] += now - job->pass_start_ms;
        job->pass_start_ms = now;
    }
}

bool report_progress(void *user, double done) {
    const frame_job *job = user;
    const scaphe_progress *progress = &job->frame->progress;
    return !progress->report || progress->report(progress->user, ((double)job->masks_done + done) /
                                                                     (double)job->mask_total);
}

static scaphe_status check_frame(const render_frame *frame, scaphe_error *error) {
    if (frame->width < 1 || frame->height < 1 || frame->width > RENDER_MAX_SIDE ||
        frame->height > RENDER_MAX_SIDE || frame->width * frame->height > RENDER_MAX_PIXELS) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "a %dx%d picture is outside the limits: %d pixels a side, and %d in all",
                       frame->width, frame->height, RENDER_MAX_SIDE, RENDER_MAX_PIXELS);
    }
    const render_camera *camera = &frame->camera;
    if (!(vec3d_length(vec3d_sub(vec3d_load(camera->target), vec3d_load(camera->eye))) > 0)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the camera's eye and target are one point");
    }
    if (!(camera->fov > 0 ? camera->fov < 180 : camera->height > 0)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the camera's angle is not between 0 and 180");
    }
    if (!render_describe(render_frame_method(frame))) {
        return failure(error, SCAPHE_UNSUPPORTED, "this build lacks that shadow method");
    }
    return SCAPHE_OK;
}

// Of unit length, even if its square would overflow or vanish.
static void normalise(double direction[3]) {
    double largest = fmax(fabs(direction[0]), fmax(fabs(direction[1]), fabs(direction[2])));
    for (int i = 0; i < 3 && largest > 0; i++) {
        direction[i] /= largest;
    }
    vec3d_store(direction, vec3d_unit(vec3d_load(direction)));
}

double light_reach(const scene_bounds *bounds, const scaphe_light *light) {
    vec3d to_middle = vec3d_sub(bounds_middle(bounds), vec3d_load(light->position));
    return fmax(vec3d_length(to_middle), vec3d_length(bounds_half_size(bounds)) / 2);
}

static void list_lights(frame_job *job) {
    const renderer *painter = job->painter;
    size_t count = job->mask_only && job->frame->light_count > 1 ? 1 : job->frame->light_count;
    for (size_t i = 0; i < count; i++) {
        frame_light *listed = &job->lights[job->light_count++];
        scaphe_light *light = &listed->given.light;
        listed->given = job->frame->lights[i];
        listed->reach = light_reach(&painter->first_bounds, light);
        normalise(light->direction);
        light->cone_angle = light->cone_angle > 0 ? light->cone_angle : 30;
        if (light->kind != SCAPHE_SUN) {
            vec3d_store(light->position,
                        vec3d_sub(vec3d_load(light->position), painter->direct.shapes.origin));
        }
    }
    for (size_t i = 0; i < count && job->frame->has_mirror && !job->mask_only; i++) {
        if (mirror_faces_light(&job->mirror, &job->lights[i].given.light)) {
            frame_light *image = &job->lights[job->light_count++];
            *image = job->lights[i];
            image->given.light = reflect_light(&job->mirror, &image->given.light);
            image->bounced = true;
        }
    }
}

static double farthest_distance(const frame_job *job, vec3d eye) {
    const renderer *painter = job->painter;
    const scene_bounds *bounds = &painter->desc.scene->bounds;
    double farthest = farthest_corner(vec3d_add(eye, painter->direct.shapes.origin),
                                      vec3d_load(bounds->low), vec3d_load(bounds->high));
    if (painter->floor_radius > 0) {
        farthest = fmax(farthest, vec3d_length(vec3d_sub(eye, painter->floor_centre)) +
                                      2 * painter->floor_radius);
    }
    if (job->frame->has_mirror || job->frame->overlays & SHOW_REFLECTED) {
        farthest += 2 * (vec3d_length(vec3d_sub(eye, job->mirror.corner)) +
                         vec3d_length(job->mirror.across) + vec3d_length(job->mirror.upward));
    }
    return farthest;
}

static void set_view(frame_job *job) {
    const render_frame *frame = job->frame;
    view *seen = &job->seen;
    *seen = view_through(&frame->camera, job->painter->desc.up, frame->width, frame->height);
    double to_target = vec3d_length(vec3d_sub(vec3d_load(frame->camera.target), seen->eye));
    seen->eye = nearest_float_point(vec3d_sub(seen->eye, job->painter->direct.shapes.origin));
    seen->far = (float)(1.01 * fmax(farthest_distance(job, seen->eye), 1e-30));
    double near = fmin(NEAR_SHARE_OF_TARGET * to_target, NEAR_SHARE_OF_SCENE * seen->far);
    bool zp_plus = job->method == (render_method)SCAPHE_GL_ZP_PLUS;
    seen->near = (float)(zp_plus ? near * ZP_PLUS_NEAR_FACTOR : near);
}

static bool traces_on_cpu(const frame_job *job) {
    const render_frame *frame = job->frame;
    if (job->method == (render_method)SCAPHE_GL_FRUSTUM) {
        return frame->device == DEVICE_CPU ||
               (frame->device == DEVICE_AUTO && !frame->raster && job->painter->software);
    }
    return job->method == RENDER_REFERENCE || (job->method == RENDER_NO_SHADOWS && job->mask_only);
}

mirror_plane mirror_of_job(const frame_job *job, vec3d origin) {
    double size = 2 * vec3d_length(bounds_half_size(&job->painter->first_bounds));
    mirror_plane plane = mirror_about(&job->frame->mirror, origin);
    plane.corner = vec3d_along(plane.corner, plane.normal, MIRROR_THICKNESS * size);
    return plane;
}

bool sees_reflection(const frame_job *job) {
    return job->frame->has_mirror && !job->mask_only &&
           height_over_mirror(&job->mirror, job->seen.eye) > 0;
}

scaphe_status begin_job(frame_job *job) {
    const render_frame *frame = job->frame;
    job->pass_start_ms = clock_milliseconds();
    scaphe_status status = check_frame(frame, job->error);
    if (status) {
        return status;
    }
    job->method = render_frame_method(frame);
    job->on_cpu = traces_on_cpu(job);
    job->sample_count = frame->samples > 1 && !job->mask_only ? frame->samples : 1;
    job->mirror = mirror_of_job(job, job->painter->direct.shapes.origin);
    list_lights(job);
    set_view(job);
    job->mask_total = job->light_count * job->sample_count * (sees_reflection(job) ? 2 : 1);
    job->painter->frames_drawn++;
    if (job->stats) {
        *job->stats =
            (render_stats){.method = job->method, .device = job->on_cpu ? DEVICE_CPU : DEVICE_GL};
    }
    place_outlines(job);
    place_floor(job);
    return place_mirror(job);
}
