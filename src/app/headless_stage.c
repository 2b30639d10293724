#include "app/headless_stage.h"

#include "app/models.h"
#include "render/clock.h"

#include <pthread.h>

typedef struct context_start {
    headless_context *context;
    scaphe_error error;
} context_start;

static void *start_context(void *user) {
    context_start *start = user;
    if (!headless_context_create(&start->context, &start->error)) {
        headless_context_make_current(start->context, false, &start->error);
    }
    return NULL;
}

scaphe_status headless_stage_open(headless_stage *opened, const stage_settings *settings,
                                  path_list models, scaphe_error *error) {
    double start_ms = clock_milliseconds();
    context_start start = {0};
    pthread_t thread;
    if (pthread_create(&thread, NULL, start_context, &start)) {
        return failure(error, SCAPHE_SYSTEM_ERROR, "cannot start a thread");
    }
    scaphe_status status = stage_open(&opened->set, settings, models, error);
    pthread_join(thread, NULL);
    opened->context = start.context;
    if (!status && start.error.status) {
        *error = start.error;
        status = error->status;
    }
    if (status || (status = headless_context_make_current(opened->context, true, error))) {
        return status;
    }
    opened->load_ms = clock_milliseconds() - start_ms;
    status = stage_create_renderer(&opened->set, NULL, error);
    opened->upload_ms = clock_milliseconds() - start_ms - opened->load_ms;
    return status;
}

void headless_stage_close(headless_stage *opened) {
    stage_close(&opened->set);
    headless_context_destroy(opened->context);
    opened->context = NULL;
}

scaphe_status open_result(output *file, const char *path, path_list models, scaphe_error *error) {
    scaphe_status status = check_output_is_no_input(path, models, NULL, error);
    return status ? status : output_open(file, path, error);
}

scaphe_status write_report(output *file, const headless_stage *opened, json_t *report,
                           scaphe_error *error) {
    const stage *set = &opened->set;
    char driver[256];
    describe_gl_driver(driver, sizeof driver);
    json_t *whole = json_pack(
        "{s:i, s:i, s:I, s:I, s:s, s:i, s:s}", "width", set->frame.width, "height",
        set->frame.height, "triangles", (json_int_t)scene_triangle_count(&set->scene), "lights",
        (json_int_t)set->frame.light_count, "isa", scaphe_isa_name(scaphe_tracer_isa(set->tracer)),
        "threads", scaphe_tracer_thread_count(set->tracer), "driver", driver);
    bool made = json_object_update(whole, report) == 0;
    if (made) {
        json_dumpf(whole, file->stream, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        fputc('\n', file->stream);
    }
    json_decref(report);
    json_decref(whole);
    return made ? SCAPHE_OK
                : failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for %s", file->path);
}
