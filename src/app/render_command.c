#include "app/headless_stage.h"
#include "app/png_file.h"
#include "app/progress.h"
#include "render/clock.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { MAX_FRAMES = 1000000, LEAST_DIGITS = 4 };

typedef struct render_settings {
    const char *picture_path, *mask_path, *stats_path;
    int samples, frame_count;
    double frames_per_second;
    bool transparent;
    stage_settings stage;
} render_settings;

enum { PICTURE_FILE, MASK_FILE, STATS_FILE, FILE_COUNT };

typedef struct render_run {
    const render_settings *settings;
    path_list models;
    headless_stage opened;
    output files[FILE_COUNT];
    char paths[STATS_FILE][PATH_MAX]; // of this frame's picture and mask

    int frame, frame_count;
    progress_bar bar;
    double bar_done, bar_share; // before the current drawing, and in it

    render_stats stats; // summed over the frames
    double mask_ms, png_ms;
} render_run;

static scaphe_status parse_samples(const char *text, void *field, scaphe_error *error) {
    return read_whole_number(text, 1, RENDER_MAX_SAMPLES, field, error);
}

static scaphe_status parse_frame_count(const char *text, void *field, scaphe_error *error) {
    return read_whole_number(text, 1, MAX_FRAMES, field, error);
}

static const option_spec output_options[] = {
    {"output", "OUT.png", "The picture.", parse_png_path, offsetof(render_settings, picture_path),
     'o'},
    {"mask", "MASK.png",
     "Also writes how much of the first light reaches each pixel's centre, as grey and alpha, with "
     "nothing smoothed.",
     parse_png_path, offsetof(render_settings, mask_path)},
    {"stats", "OUT.json", "Also writes the time that each pass took.", parse_text,
     offsetof(render_settings, stats_path)},
    {"samples", "N", "Averages N samples in each pixel; 16 gives a fine still (default 1).",
     parse_samples, offsetof(render_settings, samples)},
    {"transparent", NULL, "Leaves out the background and the floor, but keeps the floor's shadow.",
     parse_flag, offsetof(render_settings, transparent)},
    {"frames", "N",
     "Writes N numbered pictures of the animation, from --time to its end. The number replaces a "
     "run of # in the file's name, or else goes before its ending.",
     parse_frame_count, offsetof(render_settings, frame_count)},
    {"fps", "RATE", "Writes numbered pictures at this rate: to the end, or as many as --frames.",
     parse_positive_number, offsetof(render_settings, frames_per_second)},
    {0},
};

static bool is_sequence(const render_settings *settings) {
    return settings->frame_count > 0 || settings->frames_per_second > 0;
}

static scaphe_status check_render(const void *given, path_list models, scaphe_error *error) {
    (void)models;
    const render_settings *settings = given;
    if (!settings->picture_path) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "name the picture with -o OUT.png");
    }
    return stage_check(&settings->stage, error);
}

static void number_path(const char *pattern, int number, char path[PATH_MAX]) {
    const char *slash = strrchr(pattern, '/');
    const char *name = slash ? slash + 1 : pattern;
    const char *mark = strchr(name, '#');
    int digits = mark ? (int)strspn(mark, "#") : 0;
    if (!mark) {
        mark = strchr(name, '.') ? strrchr(name, '.') : name + strlen(name);
    }
    snprintf(path, PATH_MAX, "%.*s%s%0*d%s", (int)(mark - pattern), pattern, digits ? "" : "-",
             digits ? digits : LEAST_DIGITS, number, mark + digits);
}

static scaphe_status open_pictures(render_run *run, scaphe_error *error) {
    const char *paths[] = {run->settings->picture_path, run->settings->mask_path};
    scaphe_status status = SCAPHE_OK;
    for (int i = PICTURE_FILE; i <= MASK_FILE && !status; i++) {
        if (paths[i] && is_sequence(run->settings)) {
            number_path(paths[i], run->frame, run->paths[i]);
            paths[i] = run->paths[i];
        }
        status = open_result(&run->files[i], paths[i], run->models, error);
    }
    return status;
}

static bool show_progress(void *user, double done) {
    render_run *run = user;
    progress_update(&run->bar,
                    (run->frame + run->bar_done + done * run->bar_share) / run->frame_count);
    return true;
}

static scaphe_status write_picture(render_run *run, int which, scaphe_error *error) {
    stage *set = &run->opened.set;
    double samples = set->frame.samples > 1 ? set->frame.samples : 1;
    double picture_share = run->settings->mask_path ? samples / (samples + 1) : 1;
    run->bar_done = which == MASK_FILE ? picture_share : 0;
    run->bar_share = which == MASK_FILE ? 1 - picture_share : picture_share;

    picture image;
    render_stats stats = {0};
    double start_ms = clock_milliseconds();
    scaphe_status status = SCAPHE_OK;
    if (which == MASK_FILE) {
        status = render_mask(set->painter, &set->frame, &image, NULL, error);
        run->mask_ms += clock_milliseconds() - start_ms;
    } else {
        status = render_picture(set->painter, &set->frame, &image,
                                run->settings->stats_path ? &stats : NULL, error);
        for (int pass = 0; pass < PASS_COUNT; pass++) {
            stats.pass_ms[pass] += run->stats.pass_ms[pass];
        }
        run->stats = stats;
    }
    start_ms = clock_milliseconds();
    if (!status) {
        status = write_png(&run->files[which], &image, error);
    }
    run->png_ms += clock_milliseconds() - start_ms;
    free(image.pixels);
    return status;
}

// A looping animation ends where it starts, so the last frame comes a step before the end.
static scaphe_status plan_sequence(render_run *run, double *step, scaphe_error *error) {
    const render_settings *settings = run->settings;
    double duration = run->opened.set.scene.duration;
    double left = fmax(duration - settings->stage.animation_time, 0);
    double rate = settings->frames_per_second;
    double count =
        settings->frame_count ? settings->frame_count : fmax(ceil(left * rate - 1e-3), 1);
    if (duration == 0) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "--frames and --fps need an animation, and nothing in the scene moves");
    }
    if (count > MAX_FRAMES) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "that makes %.0f frames, and the limit is %d",
                       count, MAX_FRAMES);
    }
    run->frame_count = (int)count;
    *step = rate > 0 ? 1 / rate : left / count;
    return SCAPHE_OK;
}

// Leaves the last frame's files open, to be put in place with the statistics.
static scaphe_status write_frames(render_run *run, scaphe_error *error) {
    double step = 0;
    scaphe_status status =
        is_sequence(run->settings) ? plan_sequence(run, &step, error) : SCAPHE_OK;
    for (; run->frame < run->frame_count && !status; run->frame++) {
        double time = run->settings->stage.animation_time + run->frame * step;
        if (run->frame > 0 && ((status = output_commit(run->files, STATS_FILE, error)) ||
                               (status = open_pictures(run, error)) ||
                               (status = stage_set_time(&run->opened.set, time, error)))) {
            break;
        }
        status = write_picture(run, PICTURE_FILE, error);
        if (!status && run->settings->mask_path) {
            status = write_picture(run, MASK_FILE, error);
        }
    }
    return status;
}

static scaphe_status write_stats(render_run *run, double total_ms, scaphe_error *error) {
    json_t *passes = json_object();
    double frame_ms = 0;
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        double pass_ms = run->stats.pass_ms[pass] / run->frame_count;
        json_object_set_new(passes, render_pass_name(pass), json_real(pass_ms));
        frame_ms += pass_ms;
    }
    json_t *report =
        json_pack("{s:s, s:s, s:i, s:f, s:f, s:o, s:f, s:f, s:f, s:f}", "method",
                  render_describe(run->stats.method)->name, "device",
                  device_names[run->stats.device], "frames", run->frame_count, "load_ms",
                  run->opened.load_ms, "upload_ms", run->opened.upload_ms, "passes_ms", passes,
                  "frame_ms", frame_ms, "mask_ms", run->mask_ms / run->frame_count, "png_ms",
                  run->png_ms / run->frame_count, "total_ms", total_ms);
    return write_report(&run->files[STATS_FILE], &run->opened, report, error);
}

static scaphe_status render_all(render_run *run, scaphe_error *error) {
    const render_settings *settings = run->settings;
    double start_ms = clock_milliseconds();
    scaphe_status status = open_pictures(run, error);
    if (status ||
        (status = open_result(&run->files[STATS_FILE], settings->stats_path, run->models, error)) ||
        (status = headless_stage_open(&run->opened, &settings->stage, run->models, error))) {
        return status;
    }
    render_frame *frame = &run->opened.set.frame;
    frame->samples = settings->samples;
    frame->transparent = settings->transparent;
    frame->progress = (scaphe_progress){show_progress, run};
    stage_warn_of_method(&run->opened.set, render_frame_method(frame));
    progress_start(&run->bar, "Rendering");
    status = write_frames(run, error);
    progress_finish(&run->bar);
    if (!status && settings->stats_path) {
        status = write_stats(run, clock_milliseconds() - start_ms, error);
    }
    return status ? status : output_commit(run->files, FILE_COUNT, error);
}

static scaphe_status run_render(void *settings, path_list models, scaphe_error *error) {
    render_run run = {settings, models, .frame_count = 1};
    scaphe_status status = render_all(&run, error);
    output_discard(run.files, FILE_COUNT);
    headless_stage_close(&run.opened);
    return status;
}

const command render_command = {
    .name = "render",
    .summary = "Draws a picture of models with exact shadows",
    .arguments = "[MODEL...] -o OUT.png [OPTION...]",
    .details = "Models are OBJ, PLY, STL, glTF or GLB files; with none, it draws a built-in scene. "
               "It needs no display or GPU. The picture is 1920x1080 by default. A camera and a "
               "light come from the options, or else from the file, or else are chosen to suit.",
    .examples = "  scaphe render model.glb -o out.png\n"
                "  scaphe render hall.obj --eye=-10,2,0 --target=6,3,0 --sun=-1,4,1 -o out.png\n"
                "  scaphe render part.stl --up z --transparent --size 512x512 -o thumbnail.png\n"
                "  scaphe render model.ply --light-radius 2 --method reference --samples 16 \\\n"
                "      -o soft.png\n"
                "  scaphe render walk.glb --fps 30 -o 'frames/####.png'\n",
    .groups = {{"Output", output_options},
               STAGE_OPTION_GROUPS(offsetof(render_settings, stage)),
               {NULL, method_options, offsetof(render_settings, stage)}},
    .settings_size = sizeof(render_settings),
    .check = check_render,
    .run = run_render,
};
