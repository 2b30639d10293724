#include "measures.h"

#include "app/values.h"
#include "common/view_table.h"
#include "render/context.h"
#include "render/demo.h"
#include "support/soup.h"

typedef struct settings {
    const char *only, *model_folder, *only_methods, *json_path;
    int height, runs;
    double angle;
    bool cutouts, masks, soft, penumbra;
} settings;

static scaphe_status parse_count(const char *text, void *field, scaphe_error *error) {
    return read_whole_number(text, 1, 4608, field, error);
}

#define AT(field) offsetof(settings, field)

static const option_spec options[] = {
    {"masks", NULL, "Compare the hard methods with the CPU tracer", parse_flag, AT(masks)},
    {"soft", NULL, "Compare pcss and hybrid with the reference", parse_flag, AT(soft)},
    {"penumbra", NULL, "Compare the soft methods with a straight edge's closed form", parse_flag,
     AT(penumbra)},
    {"only", "NAME,...", "Just these views; a name may hold * and ?", parse_text, AT(only)},
    {"methods", "NAME,...", "Just these columns of the times or of --masks", parse_text,
     AT(only_methods)},
    {"models", "DIR", "Where the table's model paths start, if not beside it", parse_text,
     AT(model_folder)},
    {"cutouts", NULL, "Let light through cut-outs and glass", parse_flag, AT(cutouts)},
    {"angle", "DEG", "The light's angular radius at the camera's target (default 1)",
     parse_positive_number, AT(angle)},
    {"height", "N", "Of the pictures, which are 16:9 (default 1080)", parse_count, AT(height)},
    {"runs", "N", "Report the best of this many (default 5)", parse_count, AT(runs)},
    {"json", "FILE", "Also write the rows to a file", parse_text, AT(json_path)},
    {NULL},
};

static scaphe_status check(const void *fields, path_list tables, scaphe_error *error) {
    const settings *given = fields;
    for (const char *next = given->only_methods; next; next = next_pattern(next)) {
        const variant *way = variants;
        while (way->name && !name_matches(way->name, next)) {
            way++;
        }
        if (!way->name) {
            return failure(error, SCAPHE_BAD_ARGUMENT, "--methods names no column at \"%s\"", next);
        }
    }
    if (given->masks + given->soft + given->penumbra > 1) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "choose one measure");
    }
    return given->penumbra && tables.count > 0
               ? failure(error, SCAPHE_BAD_ARGUMENT, "--penumbra takes no table")
               : SCAPHE_OK;
}

static render_frame frame_for(const settings *given, const view *source) {
    render_frame frame = {given->height * 16 / 9, given->height, .light_count = 1};
    vec3d_store(frame.camera.eye, source->from.eye);
    vec3d_store(frame.camera.target, source->from.target);
    frame.camera.fov = source->from.fov;
    frame.lights[0].light = source->light;
    double distance = vec3d_length(towards_light(&source->light, source->from.target));
    frame.lights[0].radius = source->light.kind == SCAPHE_SUN
                                 ? given->angle
                                 : distance * sin(given->angle * FULL_TURN / 360);
    return frame;
}

// A view with no models is of the demo scene.
static void measure_view(const settings *given, scaphe_tracer *tracer, const view *source,
                         const gl_measure *what, json_t *row) {
    loaded_scene scene = {0};
    scene_options loading = {.tracer = tracer, .shadows_only = true};
    must(source->model_count ? scene_load((const char *const *)source->models, source->model_count,
                                          &loading, &scene, &error)
                             : build_demo(&scene, &error));
    renderer_desc desc = {tracer, &scene, .floor_under = source->model_count ? NULL : &scene.bounds,
                          .all_opaque = !given->cutouts};
    subject seen = {NULL, frame_for(given, source), given->runs, given->only_methods};
    must(renderer_create(&desc, &seen.painter, &error));
    put_count(row, "triangles", scene_triangle_count(&scene));
    what->take(&seen, row);
    renderer_destroy(seen.painter);
    scene_free(&scene);
}

static void measure_views(const settings *given, scaphe_tracer *tracer, path_list tables,
                          json_t *rows) {
    view_list *views = must_allocate(1, sizeof *views);
    for (size_t i = 0; i < tables.count; i++) {
        views_read(tables.paths[i], given->model_folder, views);
    }
    if (!tables.count) {
        camera from = {vec3d_load(demo_camera.eye), vec3d_load(demo_camera.target),
                       .fov = demo_camera.fov};
        views->items[views->count++] = (view){"demo", .from = from, .light = demo_sun.light};
    }
    bool chosen[MAX_VIEWS] = {0};
    views_choose(views, given->only, chosen);
    const gl_measure *what = given->masks  ? &mask_differences
                             : given->soft ? &soft_errors
                                           : &method_times;
    puts(what->legend);
    report_heading(what->columns);
    for (size_t i = 0; i < views->count; i++) {
        if (chosen[i]) {
            json_t *row = report_start_row(views->items[i].name);
            measure_view(given, tracer, &views->items[i], what, row);
            report_row(row, what->columns);
            json_array_append_new(rows, row);
        }
    }
    report_summary(rows, what->columns);
    views_free(views);
    free(views);
}

static scaphe_status run(void *fields, path_list tables, scaphe_error *outcome) {
    settings *given = fields;
    given->height = given->height ? given->height : 1080;
    given->runs = given->runs ? given->runs : 5;
    given->angle = given->angle > 0 ? given->angle : 1;
    headless_context *context = NULL;
    scaphe_tracer *tracer = NULL;
    must(headless_context_create(&context, &error));
    must(scaphe_tracer_create(NULL, &tracer, &error));
    char driver[256];
    describe_gl_driver(driver, sizeof driver);
    printf("Scaphe " SCAPHE_VERSION " on %s; %dx%d\n", driver, given->height * 16 / 9,
           given->height);
    json_t *rows = json_array();
    if (given->penumbra) {
        measure_penumbras(tracer, given->height * 16 / 9, given->height, rows);
    } else {
        measure_views(given, tracer, tables, rows);
    }
    scaphe_tracer_destroy(tracer);
    headless_context_destroy(context);
    return report_finish(rows, given->json_path, outcome);
}

static const command benchmark = {
    .arguments = "[VIEWS.tsv...] [OPTION...]",
    .summary = "Time each shadow method on this OpenGL driver, or measure its errors",
    .details = "With no table, the view is of the demo scene.",
    .examples = "  scaphe-bench-gl views.tsv --json times.json\n"
                "  scaphe-bench-gl views.tsv --masks --methods compute,shader\n"
                "  scaphe-bench-gl views.tsv --soft --only 'sponza-*' --angle 0.27\n",
    .groups = {{"Options", options}},
    .settings_size = sizeof(settings),
    .check = check,
    .run = run,
};

int main(int argument_count, char **arguments) {
    return (int)command_main(&benchmark, argument_count, arguments);
}
