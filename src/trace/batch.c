// Many lights on one set of receivers.
#include "core/error.h"
#include "core/numbers.h"
#include "core/points.h"
#include "trace/light.h"
#include "trace/trace.h"
#include "trace/tracer.h"

static scaphe_status check_batch(const scaphe_batch *batch, const scaphe_receivers *receivers,
                                 scaphe_error *error) {
    if (!batch || (batch->light_count && !batch->lights)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the %s NULL",
                       batch ? "lights are" : "batch is");
    }
    if (!batch->sums && !batch->lit_bits && receivers->positions.count) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "a batch needs sums or lit_bits to write to");
    }
    if (batch->cosine && !receivers->normals.data && receivers->positions.count) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "weighting by the cosine needs normals");
    }
    for (size_t i = 0; i < batch->light_count; i++) {
        if (batch->weights && !isfinite(batch->weights[i])) {
            return failure(error, SCAPHE_BAD_ARGUMENT, "light %zu: its weight is not finite", i);
        }
        if (light_check(&batch->lights[i], "", NULL)) {
            char name[40];
            snprintf(name, sizeof name, "light %zu", i);
            return light_check(&batch->lights[i], name, error);
        }
    }
    return receivers_check_values(receivers, error);
}

typedef struct tally {
    const scaphe_batch *batch;
    const scaphe_receivers *receivers;
    const uint8_t *shadows;
    size_t light;
} tally;

static double cosine_of(const scaphe_light *light, const scaphe_receivers *receivers, size_t i) {
    double normal[3], position[3], dot = 0, normal_squared = 0, squared = 0;
    point_read(&receivers->normals, i, normal);
    point_read(&receivers->positions, i, position);
    for (int axis = 0; axis < 3; axis++) {
        double to_light = light->kind == SCAPHE_SUN ? light->direction[axis]
                                                    : light->position[axis] - position[axis];
        dot += normal[axis] * to_light;
        normal_squared += normal[axis] * normal[axis];
        squared += to_light * to_light;
    }
    return normal_squared && squared ? fmax(dot, 0) / sqrt(normal_squared * squared) : 1;
}

static void add_light(void *user, size_t first, size_t end) {
    const tally work = *(tally *)user;
    const scaphe_batch *batch = work.batch;
    double weight = batch->weights ? batch->weights[work.light] : 1;
    for (size_t i = first; batch->sums && i < end; i++) {
        double share = batch->cosine ? cosine_of(&batch->lights[work.light], work.receivers, i) : 1;
        batch->sums[i] += work.shadows[i] == SCAPHE_LIT ? weight * share : 0;
    }
    size_t row = divide_up(batch->light_count, 8);
    for (size_t i = first; batch->lit_bits && i < end; i++) {
        batch->lit_bits[i * row + work.light / 8] |=
            (uint8_t)((work.shadows[i] == SCAPHE_LIT) << work.light % 8);
    }
}

scaphe_status scaphe_trace_batch(scaphe_tracer *tracer, const scaphe_scene *scene,
                                 const scaphe_batch *batch, const scaphe_receivers *receivers,
                                 scaphe_error *error) {
    scaphe_receivers checked;
    scaphe_status status = receivers_check(tracer, scene, receivers, &checked, error);
    status = status ? status : check_batch(batch, &checked, error);
    if (status) {
        return status;
    }
    size_t count = checked.positions.count;
    if (!buffer_reserve(&tracer->allocator, &tracer->batch_scratch, count, 1)) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for %zu receivers", count);
    }
    if (batch->sums) {
        memset(batch->sums, 0, count * sizeof *batch->sums);
    }
    if (batch->lit_bits) {
        memset(batch->lit_bits, 0, count * divide_up(batch->light_count, 8));
    }
    uint8_t *shadows = tracer->batch_scratch.data;
    for (size_t light = 0; light < batch->light_count; light++) {
        status = trace_checked(tracer, scene, &batch->lights[light], &checked, shadows, error);
        if (status) {
            return status;
        }
        job_pool_run_ranges(tracer->pool, count, add_light,
                            &(tally){batch, &checked, shadows, light});
        double done = (double)(light + 1) / (double)batch->light_count;
        if (batch->progress.report && !batch->progress.report(batch->progress.user, done)) {
            return failure(error, SCAPHE_CANCELLED, "cancelled");
        }
    }
    return SCAPHE_OK;
}
