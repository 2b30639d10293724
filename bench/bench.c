#include "bench.h"

#include "render/clock.h"

#include <stdlib.h>

static void on_embree_error(void *user, enum RTCError code, const char *message) {
    (void)user;
    give_up("Embree: %s (error %d)", message, (int)code);
}

static const struct {
    const char *options;
    int packet_width;
} embree_isas[SCAPHE_ISA_COUNT] = {
    [SCAPHE_ISA_SCALAR] = {"max_isa=sse2", 4}, // Embree has nothing narrower
    [SCAPHE_ISA_SSE2] = {"max_isa=sse2", 4},
    [SCAPHE_ISA_AVX2] = {"max_isa=avx2,frequency_level=simd256", 8},
    [SCAPHE_ISA_AVX512] = {"frequency_level=simd512", 16},
    [SCAPHE_ISA_NEON] = {"frequency_level=simd256", 8},
};

void bench_start(bench *self, scaphe_isa isa, int thread_count) {
    scaphe_tracer_desc desc = {.thread_count = thread_count, .isa = isa};
    must(scaphe_tracer_create(&desc, &self->tracer, &error));
    isa = scaphe_tracer_isa(self->tracer);
    char options[128];
    snprintf(options, sizeof options, "threads=%d,start_threads=1,hugepages=1,%s",
             scaphe_tracer_thread_count(self->tracer), embree_isas[isa].options);
    self->device = rtcNewDevice(options);
    if (!self->device) {
        give_up("Embree does not start with %s", options);
    }
    rtcSetDeviceErrorFunction(self->device, on_embree_error, NULL);
    self->packet_width = embree_isas[isa].packet_width;
}

void bench_stop(bench *self) {
    rtcReleaseDevice(self->device);
    scaphe_tracer_destroy(self->tracer);
}

const contender *team_best(const contender *contenders, size_t count, int team) {
    const contender *best = NULL;
    for (const contender *entry = contenders; entry < contenders + count; entry++) {
        if (entry->team == team && (!best || entry->best_ms < best->best_ms)) {
            best = entry;
        }
    }
    return best;
}

// Embree's build threads spin for a moment after their work, and would take a core from whatever
// runs next. Waiting busily keeps this core awake meanwhile.
static void let_threads_settle(void) {
    double until = clock_milliseconds() + 2;
    while (clock_milliseconds() < until) {
    }
}

double time_once(void (*run)(void *job), void *job) {
    double start = clock_milliseconds();
    run(job);
    return clock_milliseconds() - start;
}

// The first round includes each contender's start-up, so the margin begins wide.
static double margin_after(int round) {
    return round == 0 ? 3 : round == 1 ? 1.6 : 1.25;
}

void race(contender *contenders, size_t count, int runs) {
    contender *end = contenders + count;
    for (contender *entry = contenders; entry < end; entry++) {
        entry->best_ms = INFINITY;
    }
    for (int round = 0; round < runs; round++) {
        for (contender *entry = contenders; entry < end; entry++) {
            if (!entry->dropped) {
                let_threads_settle();
                entry->best_ms = fmin(entry->best_ms, time_once(entry->run, entry->job));
            }
        }
        for (contender *entry = contenders; entry < end; entry++) {
            double to_beat = team_best(contenders, count, entry->team)->best_ms;
            entry->dropped = entry->best_ms > margin_after(round) * to_beat;
        }
    }
}
