// Many lights on one set of receivers.
#include "core/error.h"
#include "core/float_mode.h"
#include "core/numbers.h"
#include "core/points.h"
#include "trace/batch/sky.h"
#include "trace/batch/ways.h"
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
    prepared_mesh moving;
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

// Light by light ----------------------------------------------------------------------------------

typedef struct tally {
    const batch_job *job;
    const uint8_t *shadows;
    size_t light;
} tally;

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
    scaphe_status status =
        tracer_reserve(run->tracer, &run->tracer->batch_scratch, count, run->error);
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

// Receiver by receiver ----------------------------------------------------------------------------

// Runs the tasks for the receivers from `first` to `end`, and reports after each wave of them.
static scaphe_status run_in_waves(batch_run *run, job_task *task, size_t first, size_t end,
                                  size_t light_count, size_t tasks_per_thread) {
    batch_job *job = &run->job;
    size_t wave = job->per_task * tasks_per_thread * (size_t)run->tracer->thread_count;
    scaphe_status status = SCAPHE_OK;
    for (; !status && first < end; first += wave) {
        job->first_receiver = first;
        job->end_receiver = min_size(first + wave, end);
        job_pool_run(run->tracer->pool, divide_up(job->end_receiver - first, job->per_task), task,
                     job);
        double share = (double)job->end_receiver / (double)job->receivers->positions.count;
        status = report_progress(run, (double)light_count * share);
    }
    return status;
}

static scaphe_status trace_sky_by_sky(batch_run *run, size_t sun_count) {
    enum { SKIES_PER_TASK = 8, TASKS_PER_WAVE = 256 };
    batch_job *job = &run->job;
    carver measure = {0};
    carve_sky(sun_count, &measure);
    scaphe_status status =
        tracer_reserve(run->tracer, &run->tracer->batch_scratch, measure.used, run->error);
    if (status) {
        return status;
    }
    sky_build(job, carve_sky(sun_count, &(carver){run->tracer->batch_scratch.data}));
    job->per_task = SKIES_PER_TASK;
    status = run_in_waves(run, kernel_for(run->tracer->isa)->trace_skies, 0,
                          job->receivers->positions.count, sun_count, TASKS_PER_WAVE);
    run->lights_done += (double)sun_count;
    return status;
}

static void list_receivers(void *user, size_t first, size_t end) {
    const batch_job *job = user;
    for (size_t i = first; i < end; i++) {
        job->sorted[i] = (sort_item){.id = (uint32_t)i};
        points_to_local(&job->receivers->positions, job->first_sorted + i, 1, job->scene->origin,
                        job->sorted[i].key);
    }
}

// Returns the nodes that the sort needs.
static box_node *carve_blocks(batch_run *run, size_t most_sorted, carver *from) {
    batch_job *job = &run->job;
    job->worker_size = kernel_for(run->tracer->isa)->block_size(job);
    job->worker_memory = carve(from, (size_t)run->tracer->thread_count, job->worker_size);
    job->sorted = carve(from, most_sorted, sizeof(sort_item));
    return carve(from, divide_up(most_sorted, job->per_task), sizeof(box_node));
}

// A receiver's sum is in the order of the lights, whatever the size of the blocks.
static scaphe_status trace_block_by_block(batch_run *run) {
    enum { MOST_SORTED = 1 << 21, RAYS_PER_WAVE = 1 << 26, LEAST_TASKS_PER_WAVE = 8 };
    batch_job *job = &run->job;
    size_t count = job->receivers->positions.count, threads = (size_t)run->tracer->thread_count;
    size_t groups = divide_up(count, (threads > 1 ? 4 * threads : 1) * GROUP_TARGETS);
    job->per_task = min_size(groups, LANES) * GROUP_TARGETS;
    size_t most_sorted = divide_up(count, divide_up(count, MOST_SORTED));
    carver measure = {0};
    carve_blocks(run, most_sorted, &measure);
    scaphe_status status =
        tracer_reserve(run->tracer, &run->tracer->batch_scratch, measure.used, run->error);
    if (status) {
        return status;
    }
    box_node *nodes = carve_blocks(run, most_sorted, &(carver){run->tracer->batch_scratch.data});
    size_t tasks =
        max_size(RAYS_PER_WAVE / (job->per_task * job->light_count), LEAST_TASKS_PER_WAVE);
    for (size_t first = 0; !status && first < count; first += most_sorted) {
        size_t sorted = min_size(most_sorted, count - first);
        job->first_sorted = first;
        job_pool_run_ranges(run->tracer->pool, sorted, list_receivers, job);
        hierarchy_build(run->tracer->pool, job->sorted, sorted, job->per_task, nodes);
        status = run_in_waves(run, kernel_for(run->tracer->isa)->trace_block, first, first + sorted,
                              job->light_count, tasks);
    }
    run->lights_done += (double)job->light_count;
    return status;
}

// Rounds ------------------------------------------------------------------------------------------

// The mesh lasts until the next single trace, whose scratch it borrows.
static scaphe_status prepare_moving(batch_run *run) {
    const local_soup *soup = &run->job.scene->moving;
    if (!soup->size.triangles || run->job.moving.mesh) {
        return SCAPHE_OK;
    }
    scaphe_tracer *tracer = run->tracer;
    carver measure = {0};
    prepared_mesh_carve(tracer->pool, soup, &measure, &run->moving);
    scaphe_status status = tracer_reserve(run->tracer, &tracer->scratch, measure.used, run->error);
    if (!status) {
        prepared_mesh_carve(tracer->pool, soup, &(carver){tracer->scratch.data}, &run->moving);
        run->job.moving.mesh = &run->moving;
    }
    return status;
}

static scaphe_status trace_round_of_lights(batch_run *run, batch_way way) {
    batch_job *job = &run->job;
    const scaphe_light *lights = job->batch->lights + job->first_light;
    size_t sun_count = 0;
    for (size_t i = 0; i < job->light_count; i++) {
        sun_count += lights[i].kind == SCAPHE_SUN;
    }
    way = way == BY_FASTEST ? fastest_way(job) : way;
    way = way == BY_SKIES && !sun_count ? BY_LIGHTS : way;
    scaphe_status status = way == BY_LIGHTS ? SCAPHE_OK : prepare_moving(run);
    if (!status && way != BY_LIGHTS) {
        status = way == BY_SKIES ? trace_sky_by_sky(run, sun_count) : trace_block_by_block(run);
    }
    for (size_t i = 0; !status && way != BY_BLOCKS && i < job->light_count; i++) {
        if (way == BY_LIGHTS || lights[i].kind != SCAPHE_SUN) {
            job->moving.mesh = NULL;
            status = trace_one_light(run, job->first_light + i);
        }
    }
    return status;
}

scaphe_status trace_batch_by(batch_way way, scaphe_tracer *tracer, const scaphe_scene *scene,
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
    for (size_t first = 0; !status && count && first < batch->light_count; first += ROUND_LIGHTS) {
        run.job.first_light = first;
        run.job.light_count = min_size(ROUND_LIGHTS, batch->light_count - first);
        status = trace_round_of_lights(&run, way);
    }

    return status;
}

scaphe_status scaphe_trace_batch(scaphe_tracer *tracer, const scaphe_scene *scene,
                                 const scaphe_batch *batch, const scaphe_receivers *receivers,
                                 scaphe_error *error) {
    float_mode mode = float_mode_enter();
    scaphe_status status = trace_batch_by(BY_FASTEST, tracer, scene, batch, receivers, error);
    float_mode_leave(mode);
    return status;
}
