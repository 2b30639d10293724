// The options of stage.h.
#include "app/stage.h"

#include "core/vec3.h"

#include <string.h>

static scaphe_status parse_angle_of_view(const char *text, void *field, scaphe_error *error) {
    double *degrees = field;
    if (!read_numbers(text, degrees, 1, 1) || *degrees < 0.001 || *degrees > 179) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "expected degrees from 0.001 to 179");
    }
    return SCAPHE_OK;
}

static scaphe_status parse_size(const char *text, void *field, scaphe_error *error) {
    char *end = NULL;
    long width = strtol(text, &end, 10);
    long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "expected WxH, such as 1920x1080");
    }
    if (width > RENDER_MAX_SIDE || height > RENDER_MAX_SIDE || width * height > RENDER_MAX_PIXELS) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the limit is %d pixels a side, and %d in all",
                       RENDER_MAX_SIDE, RENDER_MAX_PIXELS);
    }
    *(picture_size *)field = (picture_size){(int)width, (int)height};
    return SCAPHE_OK;
}

const option_spec camera_options[] = {
    {"eye", "X,Y,Z",
     "Where the camera is, in the model's coordinates. By default the file's first camera is "
     "used, or else the model is framed.",
     parse_point, offsetof(camera_choice, eye)},
    {"target", "X,Y,Z", "What it looks at (default: the model's middle).", parse_point,
     offsetof(camera_choice, target)},
    {"fov", "DEG", "The vertical angle of view (default 35, or 50 with --eye).",
     parse_angle_of_view, offsetof(camera_choice, fov)},
    {"camera", "NAME",
     "One of the file's cameras, by name or by number from 0; 'auto' frames the model.", parse_text,
     offsetof(camera_choice, name)},
    {"size", "WxH", "In pixels.", parse_size, offsetof(camera_choice, size)},
    {0},
};

static scaphe_status parse_radius(const char *text, void *field, scaphe_error *error) {
    radius_list *list = field;
    double radius = 0;
    if (!read_coordinates(text, &radius, 1, 1) || radius < 0) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "expected a number that is 0 or more");
    }
    if (list->count == RENDER_MAX_LIGHTS) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the limit is %d lights", RENDER_MAX_LIGHTS);
    }
    list->radii[list->count++] = radius;
    return SCAPHE_OK;
}

const option_spec radius_options[] = {
    {"light-radius", "R",
     "Softens shadows: a lamp's radius, or a sun's angular radius in degrees (the real one's is "
     "0.267). Give one for all lights, or one for each. Default 0.",
     parse_radius, offsetof(stage_settings, radii)},
    {0},
};

static scaphe_status parse_mirror_corners(const char *text, void *field, scaphe_error *error) {
    double numbers[9];
    if (!read_coordinates(text, numbers, 9, 9)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "expected three corners: nine finite numbers");
    }
    vec3d corner = vec3d_load(numbers);
    vec3d across = vec3d_sub(vec3d_load(numbers + 3), corner);
    vec3d upward = vec3d_sub(vec3d_load(numbers + 6), corner);
    if (vec3d_length(vec3d_cross(vec3d_unit(across), vec3d_unit(upward))) < 1e-6) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the corners lie in one line");
    }
    mirror_choice *choice = field;
    choice->wanted = choice->placed = true;
    vec3d_store(choice->mirror.corner, corner);
    vec3d_store(choice->mirror.across, across);
    vec3d_store(choice->mirror.upward, upward);
    return SCAPHE_OK;
}

static scaphe_status parse_seconds(const char *text, void *field, scaphe_error *error) {
    if (!read_numbers(text, field, 1, 1) || *(double *)field < 0) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "expected seconds into the animation (a date and time go with --at)");
    }
    return SCAPHE_OK;
}

const option_spec scene_setting_options[] = {
    {"no-floor", NULL, "Adds no floor under the model.", parse_flag,
     offsetof(stage_settings, no_floor)},
    {"mirror", NULL, "Adds a mirror to the left of the model. It also throws light back.",
     parse_flag, offsetof(stage_settings, mirror.wanted)},
    {"mirror-corners", "X,Y,Z,X,Y,Z,X,Y,Z",
     "Adds a mirror by its bottom left, bottom right and top left corners, seen from its front.",
     parse_mirror_corners, offsetof(stage_settings, mirror)},
    {0},
};

const option_spec content_options[] = {
    {"opaque", NULL, "Makes glass solid, and fills the holes in cut-outs.", parse_flag,
     offsetof(stage_settings, all_opaque)},
    {"animation", "NAME", "Which to play, by name or by number from 0 (default: the first).",
     parse_text, offsetof(stage_settings, animation)},
    {"time", "SECONDS", "The moment of the animation (default 0).", parse_seconds,
     offsetof(stage_settings, animation_time)},
    {0},
};

static scaphe_status parse_method(const char *text, void *field, scaphe_error *error) {
    const char *names[RENDER_METHOD_COUNT + 1] = {0};
    render_method methods[RENDER_METHOD_COUNT];
    int count = 0;
    for (render_method method = 0; method < RENDER_METHOD_COUNT; method++) {
        if (render_describe(method)) {
            names[count] = render_describe(method)->name;
            methods[count++] = method;
        }
    }
    int index = 0;
    scaphe_status status = read_choice(text, names, &index, error);
    if (!status && index < count) {
        *(render_method *)field = methods[index];
    }
    return status;
}

const char *const overlay_names[] = {"silhouettes", "volumes", "counts", "lists",
                                     "reflected",   "lights",  NULL};

static scaphe_status parse_overlays(const char *text, void *field, scaphe_error *error) {
    scaphe_status status = SCAPHE_OK;
    do {
        char name[32];
        size_t length = strcspn(text, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, text);
        int bit = 0;
        status = read_choice(name, overlay_names, &bit, error);
        *(unsigned *)field |= 1U << bit;
        text += length;
    } while (!status && *text++);
    return status;
}

const option_spec method_options[] = {
    {"method", "M",
     "frustum (exact; the default), hybrid (soft; the default if a light has a radius), reference "
     "(the true soft shadow; slow), volume, zfail, zp+, zpass, xor, map, pcss or none.",
     parse_method, offsetof(stage_settings, method)},
    {"show", "LIST",
     "Overlays, with commas between: silhouettes, volumes, counts (of the stencil), lists (the GL "
     "tracer's), reflected (what stands behind the mirror) and lights.",
     parse_overlays, offsetof(stage_settings, overlays)},
    {0},
};

const char *const device_names[] = {"auto", "cpu", "gl", NULL};

static scaphe_status parse_device(const char *text, void *field, scaphe_error *error) {
    return read_choice(text, device_names, field, error);
}

const char *const raster_names[] = {"auto", "hardware", "shader", "compute", NULL};

static scaphe_status parse_raster(const char *text, void *field, scaphe_error *error) {
    return read_choice(text, raster_names, field, error);
}

static scaphe_status parse_antialiasing(const char *text, void *field, scaphe_error *error) {
    int index = 0;
    scaphe_status status =
        read_choice(text, (const char *const[]){"none", "fxaa", NULL}, &index, error);
    *(render_antialiasing *)field = index ? AA_FXAA : AA_NONE;
    return status;
}

const option_spec drawing_options[] = {
    {"device", "auto|cpu|gl",
     "Where frustum tracing runs. auto takes the GPU if there is one, and otherwise the CPU.",
     parse_device, offsetof(stage_settings, device)},
    {"raster", "MODE",
     "How the GL tracer covers light-space cells: auto, hardware, shader or compute.", parse_raster,
     offsetof(stage_settings, raster)},
    {"aa", "none|fxaa", "Screen-space anti-aliasing (default fxaa, unless there are --samples).",
     parse_antialiasing, offsetof(stage_settings, antialiasing)},
    {0},
};

scaphe_status check_camera_choice(const camera_choice *choice, scaphe_error *error) {
    if (choice->name && (choice->eye.given || choice->target.given)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "give either --camera, or --eye and --target");
    }
    vec3d sight = vec3d_sub(vec3d_load(choice->target.xyz), vec3d_load(choice->eye.xyz));
    if (choice->eye.given && choice->target.given && vec3d_length(sight) == 0) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "--eye and --target are the same point");
    }
    return SCAPHE_OK;
}

scaphe_status stage_check(const stage_settings *settings, scaphe_error *error) {
    for (size_t i = 0; i < settings->lights.count && moment_given(&settings->moment); i++) {
        if (settings->lights.lights[i].kind == SCAPHE_SUN) {
            return failure(error, SCAPHE_BAD_ARGUMENT, "give either --sun, or a place and a time");
        }
    }
    if (settings->device == DEVICE_CPU && settings->raster) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "--raster is for --device gl");
    }
    scaphe_status status = check_camera_choice(&settings->camera, error);
    return status ? status : check_moment(&settings->moment, error);
}
