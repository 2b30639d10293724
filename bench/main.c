#include "measures.h"

#include <stdlib.h>

typedef struct settings {
    bench shared;
    workload_options loading;
    const char *only, *model_folder, *json_path;
    int isa, order, cases, thread_count;
    bool shapes, alone, scaling, memory;
} settings;

static scaphe_status parse_count(const char *text, void *field, scaphe_error *error) {
    return read_whole_number(text, 1, 1000000000, field, error);
}

static scaphe_status parse_isa(const char *text, void *field, scaphe_error *error) {
    const char *names[SCAPHE_ISA_COUNT + 1] = {"best"};
    for (int isa = SCAPHE_ISA_SCALAR; isa < SCAPHE_ISA_COUNT; isa++) {
        names[isa] = scaphe_isa_name((scaphe_isa)isa);
    }
    return read_choice(text, names, field, error);
}

static scaphe_status parse_order(const char *text, void *field, scaphe_error *error) {
    return read_choice(text, (const char *[]){"tiles", "rows", "random", NULL}, field, error);
}

static scaphe_status parse_case(const char *text, void *field, scaphe_error *error) {
    return read_choice(text, (const char *[]){"both", "static", "moving", NULL}, field, error);
}

#define AT(field) offsetof(settings, field)

static const option_spec view_options[] = {
    {"only", "NAME,...", "Just these views; a name may hold * and ?", parse_text, AT(only)},
    {"models", "DIR", "Where a table's model paths start (default: the table's folder)", parse_text,
     AT(model_folder)},
    {"shapes", NULL, "Generated views that vary the shape of the work", parse_flag, AT(shapes)},
    {"order", "ORDER", "Of the receivers: tiles (4x4 pixels, the default), rows or random",
     parse_order, AT(order)},
    {"cutouts", NULL, "Keep alpha cut-outs and glass; Embree gets a filter callback", parse_flag,
     AT(loading.cutouts)},
    {"time", "SECONDS", "Pose the models; the moving case then renews only what is animated",
     parse_optional_number, AT(loading.time)},
    {NULL},
};

static const option_spec measure_options[] = {
    {"alone", NULL, "Run Scaphe only, back to back, as for a profiler", parse_flag, AT(alone)},
    {"scaling", NULL, "Scaphe on one thread and on all", parse_flag, AT(scaling)},
    {"memory", NULL, "Scratch memory, against a budget of 32 bytes a receiver and 64 a triangle",
     parse_flag, AT(memory)},
    {"masks", "DIR", "Check DIR/NAME.png, from scaphe render --mask, against Embree's mask",
     parse_text, AT(shared.mask_folder)},
    {"sensors", "N", "A sun study with this many sensors (default 1000) over the surfaces",
     parse_count, AT(shared.sensor_count)},
    {"suns", "N", "A sun study with this many suns (default 4400) over a year", parse_count,
     AT(shared.sun_count)},
    {NULL},
};

static const option_spec run_options[] = {
    {"case", "CASE", "static, moving or both (the default)", parse_case, AT(cases)},
    {"isa", "ISA", "Hold both sides to scalar, sse2, avx2, avx512 or neon", parse_isa, AT(isa)},
    {"threads", "N", "For both sides (default: one per core)", parse_count, AT(thread_count)},
    {"runs", "N", "Report the best of this many (default 14)", parse_count, AT(shared.runs)},
    {"json", "FILE", "Also write the figures as a list with an object per view", parse_text,
     AT(json_path)},
    {NULL},
};

// NULL if more than one was asked for.
static const measure *chosen_measure(const settings *given) {
    const measure *asked[] = {
        given->alone ? &scaphe_alone : NULL, given->scaling ? &thread_scaling : NULL,
        given->memory ? &scratch_memory : NULL, given->shared.mask_folder ? &mask_check : NULL,
        given->shared.sensor_count || given->shared.sun_count ? &sun_study : NULL};
    const measure *chosen = &against_embree;
    for (size_t i = 0; i < COUNT_OF(asked); i++) {
        if (asked[i]) {
            chosen = chosen == &against_embree ? asked[i] : NULL;
        }
    }
    return chosen;
}

static scaphe_status check(const void *given, path_list tables, scaphe_error *error) {
    (void)tables;
    return chosen_measure(given) ? SCAPHE_OK
                                 : failure(error, SCAPHE_BAD_ARGUMENT, "choose one measure");
}

static json_t *measure_views(const settings *given, view_list *views) {
    bool chosen[MAX_VIEWS] = {0};
    views_choose(views, given->only, chosen);
    const measure *what = chosen_measure(given);
    printf("Scaphe " SCAPHE_VERSION " and Embree " RTC_VERSION_STRING "; %s, %d threads, %d runs\n",
           scaphe_isa_name(scaphe_tracer_isa(given->shared.tracer)),
           scaphe_tracer_thread_count(given->shared.tracer), given->shared.runs);
    report_heading(what->columns);
    json_t *rows = json_array();
    for (size_t i = 0; i < views->count; i++) {
        if (!chosen[i]) {
            continue;
        }
        view *source = &views->items[i];
        source->order = given->order ? (receiver_order)given->order : source->order;
        json_t *row = report_start_row(source->name);
        workload work;
        workload_load(&given->shared, source, &given->loading, &work);
        put_count(row, "triangles", casters_triangle_count(&work.casters));
        what->take(&given->shared, &work, row);
        workload_free(&work);
        report_row(row, what->columns);
        json_array_append_new(rows, row);
    }
    report_summary(rows, what->columns);
    return rows;
}

static scaphe_status run(void *fields, path_list tables, scaphe_error *error) {
    settings *given = fields;
    view_list *views = must_allocate(1, sizeof *views);
    for (size_t i = 0; i < tables.count; i++) {
        views_read(tables.paths[i], given->model_folder, views);
    }
    if (given->shapes) {
        views_add_shapes(views);
    } else if (!tables.count) {
        views_add_generated(views);
    }
    given->shared.runs = given->shared.runs ? given->shared.runs : 14;
    given->shared.cases = (timed_cases)given->cases;
    bench_start(&given->shared, (scaphe_isa)given->isa, given->thread_count);
    json_t *rows = measure_views(given, views);
    bench_stop(&given->shared);
    views_free(views);
    free(views);
    return report_finish(rows, given->json_path, error);
}

static const command benchmark = {
    .arguments = "[VIEWS.tsv...] [OPTION...]",
    .summary = "Time Scaphe's CPU tracer beside Embree",
    .details = "With no table, the views are of generated scenes. Each ratio is Embree's time over "
               "Scaphe's.",
    .examples = "  scaphe-bench views.tsv --json results.json\n"
                "  scaphe-bench --shapes --only 'receivers-*' --isa avx2\n"
                "  perf record scaphe-bench --only city --alone --case static --runs 500\n",
    .groups = {{"Views", view_options}, {"Other measures", measure_options}, {"Runs", run_options}},
    .settings_size = sizeof(settings),
    .check = check,
    .run = run,
};

int main(int argument_count, char **arguments) {
    return (int)command_main(&benchmark, argument_count, arguments);
}
