// The ways to trace a round of a batch's lights. All give the same bits, and sums that differ only
// by the order of their terms.
#ifndef SCAPHE_TRACE_BATCH_WAYS_H
#define SCAPHE_TRACE_BATCH_WAYS_H

#include <scaphe/scaphe.h>

typedef enum batch_way {
    BY_LIGHTS, // a single trace for each
    BY_SKIES,  // and by single traces for the lights that are not suns
    BY_BLOCKS,
    BY_FASTEST,
} batch_way;

struct batch_job;

// Never depends on the threads, the instruction set or the outputs, so that the sums do not either.
batch_way fastest_way(const struct batch_job *job);

// scaphe_trace_batch, by a way of the caller's choosing.
scaphe_status trace_batch_by(batch_way way, scaphe_tracer *tracer, const scaphe_scene *scene,
                             const scaphe_batch *batch, const scaphe_receivers *receivers,
                             scaphe_error *error);

#endif
