#include "scaphe_frame.h"

#include "render/clock.h"

#include <stdlib.h>

scaphe_frame scaphe_frame_create(scaphe_tracer *tracer, const workload *work,
                                 const receiver_list *receivers, bool moving) {
    double start = clock_milliseconds();
    scaphe_scene *scene = casters_create_scene(tracer, &work->casters, moving);
    double create_ms = clock_milliseconds() - start;
    return (scaphe_frame){.tracer = tracer,
                          .work = work,
                          .moving = moving,
                          .scene = scene,
                          .create_ms = create_ms,
                          .receivers = {.positions = receiver_positions(receivers)},
                          .shadows = must_allocate(receivers->count, 1)};
}

void scaphe_frame_free(scaphe_frame *frame) {
    scaphe_scene_destroy(frame->scene);
    free((void *)frame->receivers.positions.data);
    free(frame->shadows);
}

void scaphe_frame_run(void *job) {
    const scaphe_frame *frame = job;
    if (frame->moving) {
        casters_renew_scene(frame->tracer, &frame->work->casters, frame->scene);
    }
    must(scaphe_trace(frame->tracer, frame->scene, &frame->work->source->light, &frame->receivers,
                      frame->shadows, &error));
}
