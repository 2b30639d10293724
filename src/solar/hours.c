// Hours of sun: the period's suns go through the batch call a slice at a time.
#include <scaphe/scaphe_sun.h>

#include "core/error.h"
#include "trace/tracer.h"

#include <string.h>

// Enough suns to repay what the batch call does once for its receivers.
enum { SLICE_SUNS = 8192 };

typedef struct slice {
    scaphe_sun suns[SLICE_SUNS];
    scaphe_light lights[SLICE_SUNS];
    double weights[SLICE_SUNS];
    double sums[]; // one per receiver
} slice;

// Turns the progress within a slice into progress through the period.
typedef struct slice_progress {
    scaphe_progress whole;
    double start, end;
} slice_progress;

static bool report_slice(void *user, double done) {
    const slice_progress *progress = user;
    return progress->whole.report(progress->whole.user,
                                  progress->start + done * (progress->end - progress->start));
}

static scaphe_status add_slices(scaphe_tracer *tracer, const scaphe_scene *scene,
                                const scaphe_sun_study *study, const scaphe_receivers *receivers,
                                size_t step_count, slice *part, double *hours,
                                scaphe_error *error) {
    slice_progress progress = {.whole = study->progress};
    scaphe_batch batch = {
        .lights = part->lights,
        .weights = part->weights,
        .cosine = study->cosine,
        .progress = {study->progress.report ? report_slice : NULL, &progress},
    };
    for (size_t step = 0; step < step_count;) {
        bool first = step == 0;
        scaphe_status status = scaphe_sun_path(&study->site, &study->period, &step, part->suns,
                                               SLICE_SUNS, &batch.light_count, error);
        if (status) {
            return status;
        }
        for (size_t i = 0; i < batch.light_count; i++) {
            part->lights[i] = (scaphe_light){.kind = SCAPHE_SUN};
            memcpy(part->lights[i].direction, part->suns[i].direction, sizeof(double[3]));
            part->weights[i] = part->suns[i].hours;
        }
        progress.start = progress.end;
        progress.end = (double)step / (double)step_count;
        batch.sums = first ? hours : part->sums;
        status = scaphe_trace_batch(tracer, scene, &batch, receivers, error);
        if (status) {
            return status;
        }
        for (size_t i = 0; !first && i < receivers->positions.count; i++) {
            hours[i] += part->sums[i];
        }
    }
    return SCAPHE_OK;
}

scaphe_status scaphe_sun_hours(scaphe_tracer *tracer, const scaphe_scene *scene,
                               const scaphe_sun_study *study, const scaphe_receivers *receivers,
                               double *hours, scaphe_error *error) {
    if (!tracer || !study || !receivers) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the tracer, study or receivers is NULL");
    }
    size_t step_count;
    if (scaphe_period_steps(&study->period, &step_count, error)) {
        return SCAPHE_BAD_ARGUMENT;
    }
    size_t sum_count = step_count > SLICE_SUNS ? receivers->positions.count : 0;
    bool fits = sum_count <= (SIZE_MAX - sizeof(slice)) / sizeof(double);
    slice *part =
        fits ? memory_allocate(&tracer->allocator, 1, sizeof(slice) + sum_count * sizeof(double))
             : NULL;
    if (!part) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the suns");
    }
    scaphe_status status =
        add_slices(tracer, scene, study, receivers, step_count, part, hours, error);
    memory_release(&tracer->allocator, part);
    return status;
}
