#include "app/viewer/viewer.h"

enum { MAX_TIMED_FRAMES = 1000000 };

typedef struct view_settings {
    stage_settings stage;
    int timed_frames;
} view_settings;

static scaphe_status parse_timed_frames(const char *text, void *field, scaphe_error *error) {
    return read_whole_number(text, 1, MAX_TIMED_FRAMES, field, error);
}

static const option_spec view_options[] = {
    {"benchmark", "N",
     "Moves the light and the camera for N frames, prints the frames a second, and quits.",
     parse_timed_frames, offsetof(view_settings, timed_frames)},
    {0},
};

static scaphe_status check_view(const void *settings, path_list models, scaphe_error *error) {
    (void)models;
    return stage_check(&((const view_settings *)settings)->stage, error);
}

static scaphe_status run_view(void *settings, path_list models, scaphe_error *error) {
    const view_settings *chosen = settings;
    return viewer_run(&chosen->stage, models, chosen->timed_frames, error);
}

const command view_command = {
    .name = "view",
    .summary = "Shows models in a window, with shadows that follow the light",
    .arguments = "[MODEL...] [OPTION...]",
    .details = "With no model it opens a built-in scene; drop a file on the window to open that. "
               "Drag to orbit, and drag the yellow dot to move the light. Press h for the keys. It "
               "needs a display, but no GPU. The window is 1280x720 by default.",
    .examples = "  scaphe view model.glb\n"
                "  scaphe view bunny.obj --method zfail --show silhouettes --mirror\n"
                "  scaphe view city.obj --lat 52.1 --lon 4.3 --at 2025-06-21T15:00+02:00\n",
    .groups = {STAGE_OPTION_GROUPS(offsetof(view_settings, stage)),
               {NULL, method_options, offsetof(view_settings, stage)},
               {NULL, view_options}},
    .settings_size = sizeof(view_settings),
    .check = check_view,
    .run = run_view,
};
