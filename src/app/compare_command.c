#include "app/headless_stage.h"
#include "app/png_file.h"
#include "app/progress.h"
#include "render/label.h"

#include <string.h>

enum {
    PANEL_WIDTH = 640,
    PANEL_HEIGHT = 360,
    LARGEST_SHEET = 4 * RENDER_MAX_PIXELS,
    COLUMNS = 2,
    GAP = 8,
    WRONG_BY = 64, // a pixel is wrong if its light is off by more than this, out of 255
    MAX_ROWS = RENDER_METHOD_COUNT + 1,
};

typedef struct compare_settings {
    const char *sheet_path, *stats_path;
    stage_settings stage;
} compare_settings;

typedef struct method_result {
    render_method method;
    render_device device;
    size_t wrong_pixels;
    double mean_error; // as a share of the light, over the pixels that show a surface
    double shadow_ms;
} method_result;

typedef struct comparison {
    headless_stage opened;
    method_result results[MAX_ROWS];
    size_t count;
    render_method truth_method;
    picture truth, sheet;
    size_t surface_pixels;
    int text_scale;
} comparison;

static const uint8_t paper[3] = {255, 255, 255};
static const uint8_t ink[3] = {20, 20, 20};
static const uint8_t too_dark[3] = {230, 20, 20};
static const uint8_t too_bright[3] = {0, 90, 255};

static const option_spec output_options[] = {
    {"output", "SHEET.png", "The sheet. --size is that of one panel (default 640x360).",
     parse_png_path, offsetof(compare_settings, sheet_path), 'o'},
    {"stats", "OUT.json", "Also writes the table as JSON.", parse_text,
     offsetof(compare_settings, stats_path)},
    {0},
};

static scaphe_status check_compare(const void *given, path_list models, scaphe_error *error) {
    (void)models;
    const compare_settings *settings = given;
    if (!settings->sheet_path) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "name the sheet with -o SHEET.png");
    }
    const picture_size *size = &settings->stage.camera.size;
    if ((size_t)size->width * size->height * 2 * MAX_ROWS > LARGEST_SHEET) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "a panel may have at most %d pixels",
                       LARGEST_SHEET / 2 / MAX_ROWS);
    }
    return stage_check(&settings->stage, error);
}

// Frustum tracing has a row for each device, unless one was chosen.
static void list_methods(comparison *work, render_device chosen) {
    for (render_method method = 0; method < RENDER_METHOD_COUNT; method++) {
        bool both = method == (render_method)SCAPHE_GL_FRUSTUM && chosen == DEVICE_AUTO;
        if (both) {
            work->results[work->count++] = (method_result){method, DEVICE_CPU};
        }
        if (render_describe(method)) {
            work->results[work->count++] = (method_result){method, both ? DEVICE_GL : chosen};
        }
    }
}

static int caption_height(const comparison *work) {
    return LABEL_HEIGHT * work->text_scale + GAP;
}

// Of a cell, which is a caption over two panels. One past the last gives the sheet's size.
static void cell_corner(const comparison *work, size_t column, size_t row, int *x, int *y) {
    *x = GAP + (int)column * (2 * work->truth.width + 3 * GAP);
    *y = GAP + caption_height(work) + (int)row * (work->truth.height + caption_height(work) + GAP);
}

static scaphe_status start_sheet(comparison *work, scaphe_error *error) {
    work->text_scale = (work->truth.width + 159) / 320 > 0 ? (work->truth.width + 159) / 320 : 1;
    int width = 0;
    int height = 0;
    cell_corner(work, COLUMNS, (work->count + COLUMNS - 1) / COLUMNS, &width, &height);
    scaphe_status status = picture_create(width - GAP, height, 3, &work->sheet, error);
    if (status) {
        return status;
    }
    fill_box(&work->sheet, 0, 0, width, height, paper);
    char title[128];
    snprintf(title, sizeof title, "Each method's picture, and its wrong pixels against %s:  ",
             work->truth_method == RENDER_REFERENCE ? "the true soft shadow" : "the exact answer");
    const char *const words[] = {title, "too dark  ", "too bright"};
    const uint8_t *const colours[] = {ink, too_dark, too_bright};
    for (int i = 0, x = GAP; i < 3; x += label_width(work->text_scale, words[i++])) {
        draw_label(&work->sheet, x, GAP, work->text_scale, colours[i], words[i]);
    }
    return SCAPHE_OK;
}

// Draws the true mask faintly, with the wrong pixels over it.
static void judge_mask(comparison *work, const picture *mask, method_result *result, int left,
                       int top) {
    size_t total_error = 0;
    work->surface_pixels = 0;
    for (int y = 0; y < mask->height; y++) {
        for (int x = 0; x < mask->width; x++) {
            const uint8_t *truth = picture_pixel(&work->truth, x, y);
            int excess = picture_pixel(mask, x, y)[0] - truth[0];
            bool wrong = abs(excess) > WRONG_BY;
            work->surface_pixels += truth[1] != 0;
            result->wrong_pixels += wrong;
            total_error += (size_t)abs(excess);
            uint8_t grey = (uint8_t)(truth[1] ? 200 + truth[0] / 6 : 250);
            const uint8_t *colour = excess < 0 ? too_dark : too_bright;
            memcpy(picture_pixel(&work->sheet, left + x, top + y),
                   wrong ? colour : (uint8_t[]){grey, grey, grey}, 3);
        }
    }
    result->mean_error =
        (double)total_error / 255 / (double)(work->surface_pixels + !work->surface_pixels);
}

static void fill_cell(comparison *work, size_t index, const picture *image, const picture *mask) {
    method_result *result = &work->results[index];
    int left = 0;
    int top = 0;
    cell_corner(work, index % COLUMNS, index / COLUMNS, &left, &top);
    int panel_top = top + caption_height(work);
    for (int y = 0; y < image->height; y++) {
        memcpy(picture_pixel(&work->sheet, left, panel_top + y), picture_pixel(image, 0, y),
               3 * (size_t)image->width);
    }
    judge_mask(work, mask, result, left + image->width + GAP / 2, panel_top);
    char caption[128];
    snprintf(caption, sizeof caption, "%s (%s):  %zu wrong,  mean error %.4f,  %.1f ms",
             render_describe(result->method)->name, device_names[result->device],
             result->wrong_pixels, result->mean_error, result->shadow_ms);
    draw_label(&work->sheet, left, top + GAP, work->text_scale, ink, caption);
}

// A driver may compile shaders again for a mask's state, so the second of OpenGL's masks is timed.
static scaphe_status draw_warm_mask(stage *set, picture *mask, render_stats *stats,
                                    scaphe_error *error) {
    scaphe_status status = render_mask(set->painter, &set->frame, mask, stats, error);
    if (status || stats->device == DEVICE_CPU) {
        return status;
    }
    free(mask->pixels);
    return render_mask(set->painter, &set->frame, mask, stats, error);
}

static scaphe_status try_method(comparison *work, size_t index, scaphe_error *error) {
    stage *set = &work->opened.set;
    method_result *result = &work->results[index];
    set->frame.method = result->method;
    set->frame.device = result->device;
    picture image = {0};
    picture mask = {0};
    render_stats stats;
    scaphe_status status = render_picture(set->painter, &set->frame, &image, NULL, error);
    if (!status && !(status = draw_warm_mask(set, &mask, &stats, error))) {
        result->device = stats.device;
        result->shadow_ms = stats.pass_ms[PASS_SHADOWS];
        fill_cell(work, index, &image, &mask);
    }
    free(image.pixels);
    free(mask.pixels);
    return status;
}

static scaphe_status compare_methods(comparison *work, scaphe_error *error) {
    stage *set = &work->opened.set;
    render_frame *frame = &set->frame;
    frame->mask_as_pictured = true;
    list_methods(work, frame->device);
    stage_warn_of_cutouts(set);
    progress_bar bar;
    frame->progress = progress_start(&bar, "Tracing the true shadow");
    work->truth_method =
        frame->lights[0].radius > 0 ? RENDER_REFERENCE : (render_method)SCAPHE_GL_FRUSTUM;
    frame->method = work->truth_method;
    frame->device = DEVICE_CPU;
    scaphe_status status = render_mask(set->painter, frame, &work->truth, NULL, error);
    progress_finish(&bar);
    frame->progress = (scaphe_progress){0};
    if (!status) {
        status = start_sheet(work, error);
    }
    progress_start(&bar, "Comparing");
    for (size_t i = 0; i < work->count && !status; i++) {
        status = try_method(work, i, error);
        progress_update(&bar, (double)(i + 1) / (double)work->count);
    }
    progress_finish(&bar);
    return status;
}

static void print_table(const comparison *work) {
    printf("%-10s %-6s %12s %9s %10s %9s\n", "method", "device", "wrong pixels", "share",
           "mean error", "ms");
    double pixels = (double)work->truth.width * work->truth.height;
    for (const method_result *row = work->results; row < work->results + work->count; row++) {
        printf("%-10s %-6s %12zu %8.3f%% %10.5f %9.1f\n", render_describe(row->method)->name,
               device_names[row->device], row->wrong_pixels,
               100 * (double)row->wrong_pixels / pixels, row->mean_error, row->shadow_ms);
    }
}

static json_t *table_as_json(const comparison *work) {
    json_t *rows = json_array();
    for (const method_result *row = work->results; row < work->results + work->count; row++) {
        json_t *entry = json_pack(
            "{s:s, s:s, s:I, s:f, s:f}", "method", render_describe(row->method)->name, "device",
            device_names[row->device], "wrong_pixels", (json_int_t)row->wrong_pixels, "mean_error",
            row->mean_error, "ms", row->shadow_ms);
        if (json_array_append_new(rows, entry)) {
            json_decref(rows);
            return NULL;
        }
    }
    return json_pack("{s:s, s:I, s:o}", "against", render_describe(work->truth_method)->name,
                     "surface_pixels", (json_int_t)work->surface_pixels, "methods", rows);
}

static scaphe_status compare_and_write(comparison *work, compare_settings *settings,
                                       path_list models, output files[2], scaphe_error *error) {
    picture_size *size = &settings->stage.camera.size;
    *size = size->width ? *size : (picture_size){PANEL_WIDTH, PANEL_HEIGHT};
    scaphe_status status = open_result(&files[0], settings->sheet_path, models, error);
    if (status || (status = open_result(&files[1], settings->stats_path, models, error)) ||
        (status = headless_stage_open(&work->opened, &settings->stage, models, error)) ||
        (status = compare_methods(work, error)) ||
        (status = write_png(&files[0], &work->sheet, error))) {
        return status;
    }
    if (settings->stats_path) {
        status = write_report(&files[1], &work->opened, table_as_json(work), error);
    }
    if (!status && !(status = output_commit(files, 2, error))) {
        print_table(work);
    }
    return status;
}

static scaphe_status run_compare(void *settings, path_list models, scaphe_error *error) {
    comparison work = {0};
    output files[2] = {0};
    scaphe_status status = compare_and_write(&work, settings, models, files, error);
    output_discard(files, 2);
    free(work.truth.pixels);
    free(work.sheet.pixels);
    headless_stage_close(&work.opened);
    return status;
}

const command compare_command = {
    .name = "compare",
    .summary = "Draws one view with every shadow method, and counts wrong pixels",
    .arguments = "[MODEL...] -o SHEET.png [OPTION...]",
    .details = "Each method's mask for the first light is held against the exact one or, if the "
               "light has a radius, against the true soft shadow. A pixel is wrong if it is off by "
               "more than a quarter of the light. The table goes to standard output.",
    .examples = "  scaphe compare model.obj -o sheet.png\n"
                "  scaphe compare model.obj --light-radius 2 -o soft.png --stats soft.json\n",
    .groups = {{"Output", output_options}, STAGE_OPTION_GROUPS(offsetof(compare_settings, stage))},
    .settings_size = sizeof(compare_settings),
    .check = check_compare,
    .run = run_compare,
};
