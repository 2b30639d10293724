#include "trace/trace.h"

#include "core/error.h"
#include "core/float_mode.h"
#include "core/points.h"
#include "trace/job.h"
#include "trace/tracer.h"

enum {
    // More receivers than this are traced in rounds, which bounds the scratch memory.
    ROUND_RECEIVERS = 1 << 22,

    // A region's receivers should fit in a core's own cache.
    REGION_RECEIVERS = 20000,

    // Below this many receivers and triangles, a task is not worth another thread's waking.
    LEAST_TASK = 4096,
};

const trace_kernel *kernel_for(scaphe_isa isa) {
    static const trace_kernel *const kernels[SCAPHE_ISA_COUNT] = {
        [SCAPHE_ISA_SCALAR] = &kernel_scalar,
#if defined(__x86_64__)
        [SCAPHE_ISA_SSE2] = &kernel_sse2,
        [SCAPHE_ISA_AVX2] = &kernel_avx2,
        [SCAPHE_ISA_AVX512] = &kernel_avx512,
#elif defined(__aarch64__)
        [SCAPHE_ISA_NEON] = &kernel_neon,
#endif
    };
    return kernels[isa];
}

// The hierarchy culls about half of the prepared ones, and a receiver walking it alone costs about
// as much as 16.
static size_t likely_triangle_count(const trace_job *job) {
    return min_size(job->scene->prepared_triangle_count / 2, 16 * job->positions.count) +
           job->scene->moving.size.triangles;
}

static size_t wanted_region_count(const scaphe_tracer *tracer, const trace_job *job) {
    size_t receivers = job->positions.count, triangles = likely_triangle_count(job);
    size_t for_threads = min_size(min_size((receivers + triangles) / LEAST_TASK, receivers / 128),
                                  8 * (size_t)tracer->thread_count);
    return min_size(max_size(max_size(receivers / REGION_RECEIVERS, for_threads), 1), MAX_REGIONS);
}

// Returns the scratch for the region map's samples.
static sort_item *carve_job(const scaphe_tracer *tracer, size_t wanted_regions, trace_job *job,
                            carver *from) {
    size_t workers = (size_t)tracer->thread_count;
    size_t packets = divide_up(job->positions.count, LANES);
    size_t regions = min_size(wanted_regions + FACE_COUNT, MAX_REGIONS);
    size_t clusters = divide_up(job->scene->moving.size.triangles, LANES);

    job->receiver_chunk_count = divide_up(packets, CHUNK_PACKETS);
    job->packets = carve(from, packets, sizeof(packet));
    job->singles = carve(from, packets * LANES, sizeof(single));
    job->spans = carve(from, packets, sizeof(span));
    job->span_starts = carve(from, job->receiver_chunk_count, sizeof(region_starts));
    job->single_starts = carve(from, job->receiver_chunk_count, sizeof(region_starts));
    job->tallies = carve(from, workers, sizeof *job->tallies);

    job->triangle_chunk_count = divide_up(clusters, CHUNK_CLUSTERS);
    job->dealt_per_chunk = min_size(clusters, CHUNK_CLUSTERS) * regions;
    job->dealt = carve(from, clusters * regions, sizeof(dealt_cluster));
    job->dealt_starts = carve(from, job->triangle_chunk_count, sizeof *job->dealt_starts);

    job->slab_capacity =
        min_size(min_size(packets, 2 * packets / wanted_regions) + 4, MAX_SLAB_PACKETS);
    job->slabs = carve(from, 2 * regions + packets / (job->slab_capacity - 3), sizeof(slab_range));
    job->worker_size = kernel_for(tracer->isa)->worker_size(job);
    job->worker_memory = carve(from, workers, job->worker_size);
    return carve(from, wanted_regions * SAMPLES_PER_REGION, sizeof(sort_item));
}

static void clear_tallies(trace_job *job, int workers) {
    for (int worker = 0; worker < workers; worker++) {
        for (int region = 0; region < job->regions.region_count; region++) {
            job->tallies[worker][region] = (region_tally){no_receiver_bounds(), 0, 0};
        }
    }
}

// A region that does not fit one slab is shared out evenly. Returns the end of its slabs.
static slab_range *cut_into_slabs(const trace_job *job, uint32_t region, region_tally tally,
                                  slab_range *slab) {
    uint64_t packets = tally.packets, singles = tally.singles;
    size_t count = divide_up(packets + divide_up(singles, LANES), job->slab_capacity - 3);
    for (size_t i = 0; i < count; i++, slab++) {
        *slab = (slab_range){.region = region,
                             .first_packet = (uint32_t)(packets * i / count),
                             .first_single = (uint32_t)(singles * i / count)};
        slab->packet_count = (uint32_t)(packets * (i + 1) / count) - slab->first_packet;
        slab->single_count = (uint32_t)(singles * (i + 1) / count) - slab->first_single;
    }
    return slab;
}

// Returns the number of slabs.
static size_t join_tallies(trace_job *job, int workers) {
    slab_range *end = job->slabs;
    memset(job->face_regions, 0, sizeof job->face_regions);
    job->used_faces = 0;
    for (uint32_t region = 0; region < (uint32_t)job->regions.region_count; region++) {
        region_tally sum = job->tallies[0][region];
        for (int worker = 1; worker < workers; worker++) {
            receiver_bounds_join(&sum.bounds, job->tallies[worker][region].bounds);
            sum.packets += job->tallies[worker][region].packets;
            sum.singles += job->tallies[worker][region].singles;
        }
        job->tallies[0][region] = sum;
        light_boxes_set(&job->region_boxes[region / LANES], region % LANES,
                        light_box_around(job->light.faces, sum.bounds));
        if (sum.packets || sum.singles) {
            job->face_regions[job->regions.face[region]][region / LANES] |= 1U << region % LANES;
            job->used_faces |= 1U << job->regions.face[region];
        }
        end = cut_into_slabs(job, region, sum, end);
    }
    return (size_t)(end - job->slabs);
}

static scaphe_status trace_round(scaphe_tracer *tracer, trace_job *job, scaphe_error *error) {
    size_t wanted_regions = wanted_region_count(tracer, job);
    carver measure = {0};
    carve_job(tracer, wanted_regions, job, &measure);
    scaphe_status status = tracer_reserve(tracer, &tracer->scratch, measure.used, error);
    if (status) {
        return status;
    }
    sort_item *samples = carve_job(tracer, wanted_regions, job, &(carver){tracer->scratch.data});
    region_map_build(&job->regions, &job->light, &job->positions, job->scene->origin,
                     wanted_regions, likely_triangle_count(job), samples);

    const trace_kernel *kernel = kernel_for(tracer->isa);
    clear_tallies(job, tracer->thread_count);
    job_pool_run(tracer->pool, job->receiver_chunk_count, kernel->deal_receivers, job);
    size_t slab_count = join_tallies(job, tracer->thread_count);
    if (slab_count && !job->has_bad_receiver) {
        job_pool_run(tracer->pool, job->triangle_chunk_count, kernel->deal_triangles, job);
        job_pool_run(tracer->pool, slab_count, kernel->trace_slab, job);
    }
    return SCAPHE_OK;
}

static scaphe_points some_points(scaphe_points points, size_t first, size_t count) {
    points.data = points.data ? point_address(&points, first) : NULL;
    points.count = count;
    return points;
}

scaphe_status trace_checked(scaphe_tracer *tracer, const scaphe_scene *scene,
                            const scaphe_light *light, const scaphe_receivers *receivers,
                            uint8_t *shadows, scaphe_error *error) {
    trace_job job = {.scene = scene, .curve = &tracer->curve};
    light_to_local(light, receivers, scene->origin, &job.light);
    size_t total = receivers->positions.count;
    size_t per_round = total ? divide_up(total, divide_up(total, ROUND_RECEIVERS)) : 0;
    per_round = divide_up(per_round, LANES) * LANES;
    scaphe_status status = SCAPHE_OK;
    for (size_t first = 0; !status && first < total; first += per_round) {
        size_t count = min_size(per_round, total - first);
        job.positions = some_points(receivers->positions, first, count);
        job.normals = some_points(receivers->normals, first, count);
        job.shadows = shadows + first;
        status = trace_round(tracer, &job, error);
        if (job.has_bad_receiver) {
            return receivers_check_values(receivers, error);
        }
    }
    return status;
}

scaphe_status receivers_check_values(const scaphe_receivers *checked, scaphe_error *error) {
    for (size_t i = 0; i < checked->positions.count; i++) {
        double position[3], normal[3] = {0};
        point_read(&checked->positions, i, position);
        if (checked->normals.data) {
            point_read(&checked->normals, i, normal);
        }
        if (!is_position(position) || !is_finite_vector(normal)) {
            char name[80];
            snprintf(name, sizeof name, "%sreceiver %zu",
                     is_position(position) ? "the normal of " : "", i);
            return bad_position(name, is_position(position) ? normal : position, error);
        }
    }
    return SCAPHE_OK;
}

scaphe_status receivers_check(const scaphe_tracer *tracer, const scaphe_scene *scene,
                              const scaphe_receivers *receivers, scaphe_receivers *checked,
                              scaphe_error *error) {
    if (!tracer || !scene || !receivers) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the %s NULL",
                       !tracer  ? "tracer is"
                       : !scene ? "scene is"
                                : "receivers are");
    }
    *checked = *receivers;
    scaphe_status status = points_resolve(&receivers->positions, 3, "the receivers' positions",
                                          &checked->positions, error);
    if (!status) {
        status = points_resolve(&receivers->normals, 3, "the receivers' normals", &checked->normals,
                                error);
    }
    if (!status && checked->normals.data && checked->normals.count != checked->positions.count) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "there are %zu normals for %zu receivers",
                       checked->normals.count, checked->positions.count);
    }
    if (!status && !(checked->rounded_to >= 0 && checked->rounded_to <= SCAPHE_MAX_COORDINATE)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "rounded_to must be from 0 to %g, not %g",
                       SCAPHE_MAX_COORDINATE, checked->rounded_to);
    }
    return status;
}

scaphe_status scaphe_trace(scaphe_tracer *tracer, const scaphe_scene *scene,
                           const scaphe_light *light, const scaphe_receivers *receivers,
                           uint8_t *shadows, scaphe_error *error) {
    scaphe_receivers checked;
    scaphe_status status = receivers_check(tracer, scene, receivers, &checked, error);
    if (status) {
        return status;
    }
    if (!light || (!shadows && checked.positions.count)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the %s is NULL",
                       light ? "array for the shadows" : "light");
    }
    float_mode mode = float_mode_enter();
    status = light_check(light, "the light", error);
    status = status ? status : trace_checked(tracer, scene, light, &checked, shadows, error);
    float_mode_leave(mode);
    return status;
}
