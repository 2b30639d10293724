#include "scene/parallel.h"

#include <stdatomic.h>

enum { RANGE_LENGTH = 1 << 15 };

size_t worker_count(const scaphe_tracer *tracer) {
    return tracer ? (size_t)scaphe_tracer_thread_count(tracer) : 1;
}

void for_each_index(scaphe_tracer *tracer, size_t count,
                    void (*task)(void *user, size_t index, int worker), void *user) {
    if (tracer && count > 1) {
        scaphe_parallel_for(tracer, count, task, user);
        return;
    }
    for (size_t index = 0; index < count; index++) {
        task(user, index, 0);
    }
}

typedef struct range_job {
    bool (*task)(void *user, size_t begin, size_t end);
    void *user;
    size_t count;
    atomic_bool failed;
} range_job;

static void run_range(void *user, size_t index, int worker) {
    (void)worker;
    range_job *job = user;
    size_t begin = index * RANGE_LENGTH;
    size_t end = job->count - begin < RANGE_LENGTH ? job->count : begin + RANGE_LENGTH;
    if (!job->failed && !job->task(job->user, begin, end)) {
        job->failed = true;
    }
}

bool for_each_range(scaphe_tracer *tracer, size_t count,
                    bool (*task)(void *user, size_t begin, size_t end), void *user) {
    range_job job = {.task = task, .user = user, .count = count};
    for_each_index(tracer, (count + RANGE_LENGTH - 1) / RANGE_LENGTH, run_range, &job);
    return !job.failed;
}
