// Many lights on one set of receivers.
#include "core/error.h"
#include "core/numbers.h"
#include "core/points.h"
#include "trace/batch/sky.h"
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

// A batch under way.
typedef struct batch_run {
    scaphe_tracer *tracer;
    batch_job job;
    double lights_done;
    scaphe_error *error;
} batch_run;

static scaphe_status report_progress(const batch_run *run, double more_lights) {
    const scaphe_batch *batch = run->job.batch;
    double done = (run->lights_done + more_lights) / (double)batch->light_count;
    return batch->progress.report && !batch->progress.report(batch->progress.user, done)
               ? failure(run->error, SCAPHE_CANCELLED, "cancelled")
               : SCAPHE_OK;
}

static scaphe_status reserve_scratch(const batch_run *run, size_t size) {
    return buffer_reserve(&run->tracer->allocator, &run->tracer->batch_scratch, size, 1)
               ? SCAPHE_OK
               : failure(run->error, SCAPHE_OUT_OF_MEMORY, "out of memory for %zu MB of scratch",
                         divide_up(size, 1000000));
}

// Light by light ----------------------------------------------------------------------------------

typedef struct tally {
    const batch_job *job;
    const uint8_t *shadows;
    size_t light;
} tally;

static double cosine_of(const scaphe_light *light, const scaphe_receivers *receivers, size_t i) {
    double normal[3], position[3], to_light[3];
    point_read(&receivers->normals, i, normal);
    point_read(&receivers->positions, i, position);
    for (int axis = 0; axis < 3; axis++) {
        to_light[axis] = light->kind == SCAPHE_SUN ? light->direction[axis]
                                                   : light->position[axis] - position[axis];
    }
    if (!unit_vector(normal, normal) || !unit_vector(to_light, to_light)) {
        return 1;
    }
    return max_double(normal[0] * to_light[0] + normal[1] * to_light[1] + normal[2] * to_light[2],
                      0);
}

static void add_light(void *user, size_t first, size_t end) {
    const tally work = *(tally *)user;
    const scaphe_batch batch = *work.job->batch;
    double weight = light_weight(&batch, work.light);
    for (size_t i = first; batch.sums && !batch.cosine && i < end; i++) {
        batch.sums[i] += weight * (work.shadows[i] == SCAPHE_LIT);
    }
    for (size_t i = first; batch.sums && batch.cosine && i < end; i++) {
        if (work.shadows[i] == SCAPHE_LIT) {
            batch.sums[i] += weight * cosine_of(&batch.lights[work.light], work.job->receivers, i);
        }
    }
    for (size_t i = first; batch.lit_bits && i < end; i++) {
        lit_row(&batch, i)[work.light / 8] |=
            (uint8_t)((work.shadows[i] == SCAPHE_LIT) << work.light % 8);
    }
}

static scaphe_status trace_one_light(batch_run *run, size_t light) {
    const batch_job *job = &run->job;
    size_t count = job->receivers->positions.count;
    scaphe_status status = reserve_scratch(run, count);
    uint8_t *shadows = run->tracer->batch_scratch.data;
    if (!status) {
        status = trace_checked(run->tracer, job->scene, &job->batch->lights[light], job->receivers,
                               shadows, run->error);
    }
    if (status) {
        return status;
    }
    job_pool_run_ranges(run->tracer->pool, count, add_light, &(tally){job, shadows, light});
    run->lights_done++;
    return report_progress(run, 0);
}

// Sky by sky --------------------------------------------------------------------------------------

static scaphe_status trace_sky_by_sky(batch_run *run, size_t sun_count) {
    enum { SKIES_PER_TASK = 8, TASKS_PER_REPORT = 256 };
    batch_job *job = &run->job;
    carver measure = {0};
    carve_sky(sun_count, &measure);
    scaphe_status status = reserve_scratch(run, measure.used);
    if (status) {
        return status;
    }
    sky_build(job, carve_sky(sun_count, &(carver){run->tracer->batch_scratch.data}));
    size_t count = job->receivers->positions.count;
    size_t wave = (size_t)SKIES_PER_TASK * TASKS_PER_REPORT * (size_t)run->tracer->thread_count;
    job->per_task = SKIES_PER_TASK;
    for (size_t first = 0; !status && first < count; first += wave) {
        size_t end = min_size(first + wave, count);
        job->first_receiver = first;
        job_pool_run(run->tracer->pool, divide_up(end - first, SKIES_PER_TASK),
                     kernel_for(run->tracer->isa)->trace_skies, job);
        status = report_progress(run, (double)sun_count * ((double)end / (double)count));
    }
    run->lights_done += (double)sun_count;
    return status;
}

// Choosing ----------------------------------------------------------------------------------------

// The choice never depends on the threads or the instruction set, since each way sums in an order
// of its own.
static bool skies_are_faster(const batch_job *job, size_t sun_count) {
    size_t receivers = job->receivers->positions.count;
    return !job->scene->moving.size.triangles && receivers && sun_count >= 8 &&
           (sun_count >= 256 || receivers < job->scene->prepared_triangle_count);
}

static scaphe_status trace_round_of_lights(batch_run *run) {
    const batch_job *job = &run->job;
    const scaphe_light *lights = job->batch->lights + job->first_light;
    size_t sun_count = 0;
    for (size_t i = 0; i < job->light_count; i++) {
        sun_count += lights[i].kind == SCAPHE_SUN;
    }
    bool by_skies = skies_are_faster(job, sun_count);
    scaphe_status status = by_skies ? trace_sky_by_sky(run, sun_count) : SCAPHE_OK;
    for (size_t i = 0; !status && i < job->light_count; i++) {
        if (!by_skies || lights[i].kind != SCAPHE_SUN) {
            status = trace_one_light(run, job->first_light + i);
        }
    }
    return status;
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
    if (batch->sums) {
        memset(batch->sums, 0, count * sizeof *batch->sums);
    }
    if (batch->lit_bits) {
        memset(batch->lit_bits, 0, count * divide_up(batch->light_count, 8));
    }
    batch_run run = {tracer, {scene, batch, &checked}, .error = error};
    for (size_t first = 0; !status && first < batch->light_count; first += ROUND_LIGHTS) {
        run.job.first_light = first;
        run.job.light_count = min_size(ROUND_LIGHTS, batch->light_count - first);
        status = trace_round_of_lights(&run);
    }
    return status;
}
