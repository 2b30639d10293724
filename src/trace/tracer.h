#ifndef SCAPHE_TRACE_TRACER_H
#define SCAPHE_TRACE_TRACER_H

#include "core/jobs.h"
#include "core/memory.h"
#include "trace/curve.h"

struct scaphe_tracer {
    scaphe_allocator allocator;
    scaphe_isa isa;
    int thread_count;
    job_pool *pool;
    buffer scratch, batch_scratch;
    curve_table curve;
};

#endif
