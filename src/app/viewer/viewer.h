// What the viewer shows, and how the user changes it. Only window.c knows of the window system.
#ifndef SCAPHE_APP_VIEWER_VIEWER_H
#define SCAPHE_APP_VIEWER_VIEWER_H

#include "app/stage.h"
#include "core/vec3.h"

// Starts zeroed but for `settings`, which must have a size, and `loader`.
typedef struct viewer {
    stage_settings settings;
    scaphe_gl_loader loader;

    stage *set; // its frame is what the user changes
    char **models;
    size_t model_count;
    render_camera first_camera;
    const scene_camera *first_file_camera;

    bool shadows_off, light_moves, playing, help_shown;
    double animation_time;
    double lamp_distance; // from the scene's middle, for when a sun turns back into a lamp

    bool has_clock; // the first light is the sun of settings.moment's place, at `clock`
    zoned_time clock;
    double sun_altitude;

    bool changed; // since the last frame
    bool wants_picture, wants_quit;
    char notice[600]; // shown until the next key
} viewer;

// viewer.c ----------------------------------------------------------------------------------------

// Needs the GL context. After a failure, the viewer still holds what it held before.
scaphe_status viewer_open(viewer *shown, path_list models, scaphe_error *error);
void viewer_close(viewer *shown);

// Moves the light and the animation on, if they are running.
void viewer_advance(viewer *shown, double seconds);

// Poses the scene, and gives the frame to draw.
scaphe_status viewer_frame(viewer *shown, render_frame *frame, scaphe_error *error);

// Writes scaphe-001.png, or the next number that is free, in the working folder.
scaphe_status viewer_save_picture(viewer *shown, scaphe_error *error);

PRINTF_LIKE(2, 3) void viewer_notice(viewer *shown, const char *format, ...);
vec3d viewer_middle(const viewer *shown);
double viewer_radius(const viewer *shown); // of the scene; above 0

// keys.c ------------------------------------------------------------------------------------------

// A key is the character that it types, or one of these.
enum { KEY_ENTER = '\n', KEY_ESCAPE = 27, KEY_LEFT = 0x110000, KEY_RIGHT, KEY_UP, KEY_DOWN };

typedef struct key_row {
    const char *label, *meaning; // for the help
    void (*act)(viewer *shown, int argument);
    struct {
        int key, argument;
    } keys[2];
} key_row;

extern const key_row key_rows[]; // ends with a row of zeros

void viewer_press(viewer *shown, int key);

// camera.c: movements are in pixels, to the right and down ----------------------------------------

void viewer_orbit(viewer *shown, double x, double y);
void viewer_pan(viewer *shown, double x, double y);
void viewer_zoom(viewer *shown, double steps);

// `direction` turned anticlockwise about the up axis, and raised, but never quite to a pole.
vec3d swing_direction(vec3d direction, scaphe_up up, double turn, double rise);

// lights.c: but for dragging, these act on the first light ----------------------------------------

// Puts a point light in view, in place of one that the stage made up.
void viewer_place_lamp(viewer *shown);

// The light whose dot is at the pixel, or -1.
int viewer_light_at(const viewer *shown, double x, double y);
void viewer_drag_light(viewer *shown, int index, double x, double y);

// Round its circle, or through the day. `steps` may be a fraction.
void viewer_step_light(viewer *shown, double steps);
void viewer_change_light_kind(viewer *shown);
void viewer_resize_light(viewer *shown, int steps);
void viewer_move_clock(viewer *shown, double seconds);

// render_line.c -----------------------------------------------------------------------------------

// The `scaphe render` command that draws the same picture, as one line for a shell.
void viewer_print_command(const viewer *shown, FILE *stream);

// panel.c -----------------------------------------------------------------------------------------

// Draws the method, the frame time, the notice and the help over the window's picture. `density` is
// 2 on a HiDPI screen.
scaphe_status viewer_draw_panel(const viewer *shown, double frame_ms, double density,
                                scaphe_error *error);

// window.c ----------------------------------------------------------------------------------------

// Returns when the window is closed. If `timed_frames` is above 0, it moves the light and the
// camera for that many frames, prints their rate and returns.
scaphe_status viewer_run(const stage_settings *settings, path_list models, int timed_frames,
                         scaphe_error *error);

#endif
