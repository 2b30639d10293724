// Measures of Scaphe with no peer: its time, how that scales with threads, and its memory.
#include "measures.h"
#include "scaphe_frame.h"
#include "support/counting_allocator.h"

typedef void case_measure(const bench *self, const workload *work, const receiver_list *receivers,
                          bool moving, json_t *row);

static void for_each_case(case_measure *take, const bench *self, const workload *work,
                          json_t *row) {
    receiver_list receivers = workload_receivers(self, work);
    put_count(row, "receivers", receivers.count);
    if (self->cases != MOVING_CASE) {
        take(self, work, &receivers, false, row);
    }
    if (self->cases != STATIC_CASE) {
        take(self, work, &receivers, true, row);
    }
    receivers_free(&receivers);
}

static void put_for_case(json_t *row, bool moving, const char *figure, double number) {
    char key[64];
    snprintf(key, sizeof key, "%s_%s", moving ? "moving" : "static", figure);
    put_number(row, key, number);
}

static void time_case(const bench *self, const workload *work, const receiver_list *receivers,
                      bool moving, json_t *row) {
    scaphe_frame frame = scaphe_frame_create(self->tracer, work, receivers, moving);
    double best_ms = INFINITY;
    for (int run = 0; run < self->runs; run++) {
        best_ms = fmin(best_ms, time_once(scaphe_frame_run, &frame));
    }
    put_for_case(row, moving, "ms", best_ms);
    put_for_case(row, moving, "create_ms", frame.create_ms);
    scaphe_frame_free(&frame);
}

static void take_times(const bench *self, const workload *work, json_t *row) {
    for_each_case(time_case, self, work, row);
}

static const column time_columns[] = {
    {"triangles", "triangles"},
    {"receivers", "receivers"},
    {"static_ms", "static ms", 3},
    {"static_create_ms", "create ms", 3},
    {"moving_ms", "moving ms", 3},
    {"moving_create_ms", "create ms", 3},
    {NULL},
};
const measure scaphe_alone = {take_times, time_columns};

static void scale_case(const bench *self, const workload *work, const receiver_list *receivers,
                       bool moving, json_t *row) {
    scaphe_tracer_desc desc = {.thread_count = 1, .isa = scaphe_tracer_isa(self->tracer)};
    scaphe_frame all = scaphe_frame_create(self->tracer, work, receivers, moving), one = all;
    must(scaphe_tracer_create(&desc, &one.tracer, &error));
    contender field[] = {{scaphe_frame_run, &one, 0}, {scaphe_frame_run, &all, 1}};
    race(field, COUNT_OF(field), self->runs);
    put_for_case(row, moving, "one_thread_ms", field[0].best_ms);
    put_for_case(row, moving, "ms", field[1].best_ms);
    put_for_case(row, moving, "scaling", field[0].best_ms / field[1].best_ms);
    scaphe_tracer_destroy(one.tracer);
    scaphe_frame_free(&all);
}

static void take_scaling(const bench *self, const workload *work, json_t *row) {
    for_each_case(scale_case, self, work, row);
}

static const column scaling_columns[] = {
    {"static_one_thread_ms", "1 thread", 3},
    {"static_ms", "static ms", 3},
    {"static_scaling", "ratio", 2, true},
    {"moving_one_thread_ms", "1 thread", 3},
    {"moving_ms", "moving ms", 3},
    {"moving_scaling", "ratio", 2, true},
    {NULL},
};
const measure thread_scaling = {take_scaling, scaling_columns};

static void weigh_case(const bench *self, const workload *work, const receiver_list *receivers,
                       bool moving, json_t *row) {
    allocation_counts counts = {0};
    scaphe_tracer_desc desc = {.thread_count = scaphe_tracer_thread_count(self->tracer),
                               .isa = scaphe_tracer_isa(self->tracer),
                               .allocator = counting_allocator(&counts)};
    scaphe_tracer *tracer = NULL;
    must(scaphe_tracer_create(&desc, &tracer, &error));
    scaphe_frame frame = scaphe_frame_create(tracer, work, receivers, moving);
    counts.peak_bytes = counts.live_bytes;
    scaphe_frame_run(&frame);
    size_t cold_calls = counts.calls;
    for (int run = 0; run < self->runs; run++) {
        scaphe_frame_run(&frame);
    }
    put_for_case(row, moving, "warm_allocations", (double)(counts.calls - cold_calls));
    // What outlives the tracer is the scene's; all the rest was scratch.
    scaphe_tracer_destroy(tracer);
    double triangles = (double)casters_triangle_count(&work->casters);
    double scratch = (double)(counts.peak_bytes - counts.live_bytes);
    put_for_case(row, moving, "scene_bytes_per_triangle", (double)counts.live_bytes / triangles);
    put_for_case(row, moving, "scratch_mb", scratch / 1e6);
    put_for_case(row, moving, "budget_share",
                 scratch / (32 * (double)receivers->count + 64 * triangles));
    scaphe_frame_free(&frame);
}

static void take_memory(const bench *self, const workload *work, json_t *row) {
    for_each_case(weigh_case, self, work, row);
}

static const column memory_columns[] = {
    {"triangles", "triangles"},
    {"receivers", "receivers"},
    {"static_scratch_mb", "static MB", 2},
    {"static_budget_share", "of budget", 2},
    {"static_scene_bytes_per_triangle", "scene B/t", 1},
    {"static_warm_allocations", "warm new"},
    {"moving_scratch_mb", "moving MB", 2},
    {"moving_budget_share", "of budget", 2},
    {"moving_scene_bytes_per_triangle", "scene B/t", 1},
    {"moving_warm_allocations", "warm new"},
    {NULL},
};
const measure scratch_memory = {take_memory, memory_columns};
