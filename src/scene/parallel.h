// Loops on the tracer's threads, or on the calling one if there is no tracer.
#ifndef SCAPHE_SCENE_PARALLEL_H
#define SCAPHE_SCENE_PARALLEL_H

#include <scaphe/scaphe.h>

size_t worker_count(const scaphe_tracer *tracer);
void for_each_index(scaphe_tracer *tracer, size_t count,
                    void (*task)(void *user, size_t index, int worker), void *user);

// For cheap items, a run at a time. Returns whether every task returned true.
bool for_each_range(scaphe_tracer *tracer, size_t count,
                    bool (*task)(void *user, size_t begin, size_t end), void *user);

#endif
