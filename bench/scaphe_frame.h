// Scaphe's side of one frame.
#ifndef SCAPHE_BENCH_SCAPHE_FRAME_H
#define SCAPHE_BENCH_SCAPHE_FRAME_H

#include "views.h"

typedef struct scaphe_frame {
    scaphe_tracer *tracer;
    const workload *work;
    bool moving;
    scaphe_scene *scene;
    double create_ms;
    scaphe_receivers receivers;
    uint8_t *shadows;
} scaphe_frame;

scaphe_frame scaphe_frame_create(scaphe_tracer *tracer, const workload *work,
                                 const receiver_list *receivers, bool moving);
void scaphe_frame_free(scaphe_frame *frame);

// What is timed. `job` is a scaphe_frame.
void scaphe_frame_run(void *job);

#endif
