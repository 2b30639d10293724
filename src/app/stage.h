// What `render`, `view` and `compare` share: their options, and the scene and frame that those ask
// for, with a camera and a light made up where none was given.
//
//     stage set;
//     stage_open(&set, &settings->stage, models, &error);    // needs no OpenGL
//     stage_create_renderer(&set, NULL, &error);             // once a context is current
//     render_picture(set.painter, &set.frame, &image, NULL, &error);
//     stage_close(&set);                                     // on every path, before the context
#ifndef SCAPHE_APP_STAGE_H
#define SCAPHE_APP_STAGE_H

#include "app/light_options.h"
#include "app/place_options.h"

typedef struct picture_size {
    int width, height; // 0 if not given
} picture_size;

typedef struct camera_choice {
    optional_point eye, target;
    double fov;       // 0 if not given
    const char *name; // of one of the file's cameras, or "auto"
    picture_size size;
} camera_choice;

// One for all lights, or one for each.
typedef struct radius_list {
    double radii[RENDER_MAX_LIGHTS];
    size_t count;
} radius_list;

typedef struct mirror_choice {
    bool wanted, placed;
    render_mirror mirror;
} mirror_choice;

typedef struct stage_settings {
    camera_choice camera;
    scaphe_up up;
    light_list lights;
    radius_list radii;
    moment_options moment;

    bool no_floor, all_opaque;
    mirror_choice mirror;
    const char *animation;
    double animation_time;

    render_method method;
    render_device device;
    scaphe_gl_raster raster;
    render_antialiasing antialiasing;
    unsigned overlays;
} stage_settings;

extern const option_spec camera_options[]; // camera_choice

// The rest are for a stage_settings.
extern const option_spec radius_options[];
extern const option_spec scene_setting_options[];
extern const option_spec content_options[]; // --opaque, --animation and --time
extern const option_spec method_options[];  // --method and --show
extern const option_spec drawing_options[]; // --device, --raster and --aa

// Rows for a command's `groups`, given the offset of its stage_settings. After them, a
// command that draws one method adds {NULL, method_options, offset}.
// clang-format off
#define STAGE_OPTION_GROUPS(offset)                                                                \
    {"Camera", camera_options, (offset) + offsetof(stage_settings, camera)},                       \
    {NULL, up_options, (offset) + offsetof(stage_settings, up)},                                   \
    {"Lights (these may repeat)", light_options, (offset) + offsetof(stage_settings, lights)},     \
    {NULL, radius_options, (offset)},                                                              \
    MOMENT_GROUPS((offset) + offsetof(stage_settings, moment)),                                    \
    {"Scene", scene_setting_options, (offset)},                                                    \
    {NULL, content_options, (offset)},                                                             \
    {"Shadows and drawing", drawing_options, (offset)}
// clang-format on

// For a command's `check`. The second includes the first.
scaphe_status check_camera_choice(const camera_choice *choice, scaphe_error *error);
scaphe_status stage_check(const stage_settings *settings, scaphe_error *error);

// Sets the frame's size and camera. Where the scene is to be framed, a camera already in the frame
// gives the direction, as in frame_scene.
scaphe_status choose_camera(const camera_choice *choice, const loaded_scene *scene,
                            const scene_bounds *bounds, scaphe_up up, render_frame *frame,
                            scaphe_error *error);

typedef struct stage {
    scaphe_tracer *tracer;
    loaded_scene scene;
    scene_bounds bounds; // throughout the animation
    renderer *painter;

    // The caller may change it. `mirror` is placed even if `has_mirror` is false.
    render_frame frame;

    bool own_camera, own_lights; // made up here: from neither the options nor the file

    // What stage_set_time follows. Clear them to keep the frame's own camera or lights.
    const scene_camera *file_camera;
    bool file_lights;

    stage_settings settings;
} stage;

// With no models, the stage holds the demo scene. Prints the scene's warnings.
scaphe_status stage_open(stage *set, const stage_settings *settings, path_list models,
                         scaphe_error *error);
void stage_close(stage *set); // a zeroed stage, or one that failed to open, is allowed

// `loader` is as in renderer_desc. The stage must not move in memory after this.
scaphe_status stage_create_renderer(stage *set, scaphe_gl_loader loader, scaphe_error *error);

// Puts the frame's camera where `file_camera` now is, if there is one.
void stage_follow_camera(stage *set);

// Poses the scene, with the file's camera and lights if they are in use, and tells the renderer.
scaphe_status stage_set_time(stage *set, double seconds, scaphe_error *error);

bool stage_has_cutouts(const stage *set);

// Prints a line for each thing in the scene that the method cannot do, such as cut-outs.
void stage_warn_of_method(const stage *set, render_method method);
void stage_warn_of_cutouts(const stage *set);

// The names that --show takes, in the order of render_overlay's bits, and then NULL.
extern const char *const overlay_names[];
extern const char *const device_names[]; // likewise, by render_device
extern const char *const raster_names[]; // and by scaphe_gl_raster

#endif
