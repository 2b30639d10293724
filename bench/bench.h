// What every part of the benchmark shares.
#ifndef SCAPHE_BENCH_BENCH_H
#define SCAPHE_BENCH_BENCH_H

#include "common/give_up.h"
#include "support/soup.h"

#include <embree4/rtcore.h>

typedef enum timed_cases { BOTH_CASES, STATIC_CASE, MOVING_CASE } timed_cases;

typedef struct bench {
    scaphe_tracer *tracer; // its threads serve both sides
    RTCDevice device;
    int packet_width; // the widest that Embree has kernels for on this instruction set
    int runs;
    timed_cases cases;
    const char *mask_folder;
    int sensor_count, sun_count;
} bench;

// Starts the tracer and an Embree device with the same instruction set and thread count.
void bench_start(bench *self, scaphe_isa isa, int thread_count);
void bench_stop(bench *self);

// One way to do a job. The contenders of a team are alternatives, and its time is their best.
typedef struct contender {
    void (*run)(void *job);
    void *job;
    int team;
    double best_ms;
    bool dropped; // so far behind its team's best that further runs would tell nothing
} contender;

// In milliseconds.
double time_once(void (*run)(void *job), void *job);

// Runs each contender in turn, `runs` times over.
void race(contender *contenders, size_t count, int runs);

// NULL if the team has no contender.
const contender *team_best(const contender *contenders, size_t count, int team);

#endif
