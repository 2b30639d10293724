// One table drives both the keys and the help.
#include "app/viewer/viewer.h"

#define FRAME_SECONDS (1.0 / 30)

enum { MINUTE = 60, WEEK = 7 * 24 * 60 * MINUTE };

// In these two, the argument is the offset of a bool in the viewer.
static void toggle(viewer *shown, int offset) {
    bool *flag = (bool *)((char *)shown + offset);
    *flag = !*flag;
}

static void request(viewer *shown, int offset) {
    *(bool *)((char *)shown + offset) = true;
}

static void toggle_mirror(viewer *shown, int unused) {
    (void)unused;
    shown->set->frame.has_mirror = !shown->set->frame.has_mirror;
}

static void toggle_overlay(viewer *shown, int overlay) {
    // One heat map would hide the other.
    unsigned heat = SHOW_STENCIL_COUNTS | SHOW_LIST_LENGTHS, *shows = &shown->set->frame.overlays;
    *shows = (*shows ^ overlay) & ~(overlay & heat ? heat ^ overlay : 0);
}

static void toggle_antialiasing(viewer *shown, int unused) {
    (void)unused;
    render_antialiasing *chosen = &shown->set->frame.antialiasing;
    *chosen = *chosen == AA_NONE ? AA_FXAA : AA_NONE;
    viewer_notice(shown, "Anti-aliasing is %s", *chosen == AA_NONE ? "off" : "on");
}

static void change_method(viewer *shown, int step) {
    render_frame *frame = &shown->set->frame;
    render_method method = render_frame_method(frame);
    do {
        method = (method + RENDER_METHOD_COUNT + step) % RENDER_METHOD_COUNT;
    } while (!render_describe(method) || method == RENDER_NO_SHADOWS);
    frame->method = method;
    shown->shadows_off = false;
    if (!render_describe(method)->cutouts && stage_has_cutouts(shown->set)) {
        viewer_notice(shown, "Stencil volumes cannot let light through cut-outs");
    }
}

// --method none starts with shadows off, so there is no method to go back to.
static void toggle_shadows(viewer *shown, int unused) {
    (void)unused;
    render_method *method = &shown->set->frame.method;
    shown->shadows_off = !shown->shadows_off && *method != RENDER_NO_SHADOWS;
    *method = *method == RENDER_NO_SHADOWS ? RENDER_DEFAULT_METHOD : *method;
}

static void step_light(viewer *shown, int steps) {
    viewer_step_light(shown, steps);
}

static void change_light_kind(viewer *shown, int unused) {
    (void)unused;
    viewer_change_light_kind(shown);
}

static void move_clock(viewer *shown, int seconds) {
    if (shown->has_clock) {
        viewer_move_clock(shown, seconds);
    } else {
        viewer_notice(shown, "For the sun of a place and a time, start with --lat, --lon and --at");
    }
}

// With 0 frames, plays or pauses.
static void move_animation(viewer *shown, int frames) {
    double duration = shown->set->scene.duration;
    if (duration > 0) {
        shown->playing = frames == 0 && !shown->playing;
        shown->animation_time =
            fmax(0, fmin(shown->animation_time + frames * FRAME_SECONDS, duration));
    } else {
        viewer_notice(shown, "This scene has no animation");
    }
}

static void reset_camera(viewer *shown, int unused) {
    (void)unused;
    shown->set->frame.camera = shown->first_camera;
    shown->set->file_camera = shown->first_file_camera;
    stage_follow_camera(shown->set);
}

static void print_command(viewer *shown, int unused) {
    (void)unused;
    viewer_print_command(shown, stdout);
    fflush(stdout);
    if (shown->has_clock && shown->sun_altitude <= 0) {
        viewer_notice(shown, "Printed the command, but render refuses a sun that is down");
    } else {
        viewer_notice(shown, "Printed the command in the terminal");
    }
}

#define FLAG(name) offsetof(viewer, name)

const key_row key_rows[] = {
    {"drag", "orbit, or move a light by its dot"},
    {"right drag", "pan (or shift and drag)"},
    {"ctrl drag", "move the light, a sun too"},
    {"wheel", "zoom"},
    {"f", "back to the first view", reset_camera, {{'f'}}},
    {"a", "animate the light", toggle, {{'a', FLAG(light_moves)}}},
    {"space", "step the light", step_light, {{' ', 1}}},
    {"l", "point, spot or sun", change_light_kind, {{'l'}}},
    {"+ -", "the light's radius", viewer_resize_light, {{'+', 1}, {'-', -1}}},
    {"left right",
     "the sun's time of day",
     move_clock,
     {{KEY_LEFT, -10 * MINUTE}, {KEY_RIGHT, 10 * MINUTE}}},
    {"down up", "the sun's week of the year", move_clock, {{KEY_DOWN, -WEEK}, {KEY_UP, WEEK}}},
    {"s", "shadows", toggle_shadows, {{'s'}}},
    {"n b", "next method, or back", change_method, {{'n', 1}, {'b', -1}}},
    {"m", "mirror", toggle_mirror, {{'m'}}},
    {"r", "reflected geometry", toggle_overlay, {{'r', SHOW_REFLECTED}}},
    {"e", "silhouette edges", toggle_overlay, {{'e', SHOW_SILHOUETTES}}},
    {"p", "volume polygons", toggle_overlay, {{'p', SHOW_VOLUMES}}},
    {"c", "stencil counts", toggle_overlay, {{'c', SHOW_STENCIL_COUNTS}}},
    {"i", "the GL tracer's list lengths", toggle_overlay, {{'i', SHOW_LIST_LENGTHS}}},
    {"x", "anti-aliasing", toggle_antialiasing, {{'x'}}},
    {"k", "play the animation", move_animation, {{'k', 0}}},
    {", .", "step the animation", move_animation, {{',', -1}, {'.', 1}}},
    {"w", "write a picture", request, {{'w', FLAG(wants_picture)}}},
    {"enter", "print the render command", print_command, {{KEY_ENTER}}},
    {"h", "help", toggle, {{'h', FLAG(help_shown)}, {'?', FLAG(help_shown)}}},
    {"q", "quit", request, {{'q', FLAG(wants_quit)}, {KEY_ESCAPE, FLAG(wants_quit)}}},
    {0},
};

void viewer_press(viewer *shown, int key) {
    key = key >= 'A' && key <= 'Z' ? key - 'A' + 'a' : key == '=' ? '+' : key;
    for (const key_row *row = key_rows; row->label; row++) {
        for (size_t i = 0; i < COUNT_OF(row->keys); i++) {
            if (key != 0 && row->keys[i].key == key) {
                shown->notice[0] = '\0';
                shown->changed = true;
                row->act(shown, row->keys[i].argument);
            }
        }
    }
}
