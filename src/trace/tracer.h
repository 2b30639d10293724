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

// Makes one of the tracer's scratch buffers hold `size` bytes. Its contents may be lost.
scaphe_status tracer_reserve(scaphe_tracer *tracer, buffer *scratch, size_t size,
                             scaphe_error *error);

#endif
