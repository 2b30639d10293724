#include "embree_suns.h"

#include "embree_packet.h"

enum { RUN_LENGTH = 512, TASKS_PER_THREAD = 4 };

typedef struct study_job {
    const embree_study *study;
    size_t sensors_per_task;
} study_job;

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// Lists those from `first` on whose dot product with vector `fixed` of `others` is positive, and
// pads the list to a whole packet.
ALWAYS_INLINE int list_facing(const vector_columns *vectors, size_t first, size_t count,
                              const vector_columns *others, size_t fixed, int *restrict list) {
    const float *x = vectors->axes[0] + first, *y = vectors->axes[1] + first;
    const float *z = vectors->axes[2] + first;
    float along[3] = {others->axes[0][fixed], others->axes[1][fixed], others->axes[2][fixed]};
    int faces[RUN_LENGTH], length = 0;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        faces[i] = x[i] * along[0] + y[i] * along[1] + z[i] * along[2] > 0;
    }
    for (size_t i = 0; i < count; i++) {
        list[length] = (int)(first + i);
        length += faces[i];
    }
    for (int lane = 0; lane < MAX_LANES; lane++) {
        list[length + lane] = (int)first;
    }
    return length;
}

// Fires a run of sensors at sun `fixed`, or sensor `fixed` at a run of suns.
ALWAYS_INLINE void fire_run(const embree_study *study, ray_packet *rays, size_t fixed, size_t first,
                            size_t count, int width) {
    bool of_suns = study->packets_of_suns;
    int list[RUN_LENGTH + MAX_LANES];
    int length = of_suns ? list_facing(&study->suns, first, count, &study->normals, fixed, list)
                         : list_facing(&study->normals, first, count, &study->suns, fixed, list);
    float *same = &rays->floats[(of_suns ? RAY_ORIGIN : RAY_DIRECTION) * width];
    float *varying = &rays->floats[(of_suns ? RAY_DIRECTION : RAY_ORIGIN) * width];
    for (int i = 0; i < 3 * width; i++) {
        same[i] = (of_suns ? &study->origins : &study->suns)->axes[i / width][fixed];
    }
    _Alignas(64) int valid[MAX_LANES];
    for (int start = 0; start < length; start += width) {
        for (int axis = 0; axis < 3; axis++) {
            const float *source = (of_suns ? &study->suns : &study->origins)->axes[axis];
#pragma omp simd
            for (int lane = 0; lane < width; lane++) {
                varying[axis * width + lane] = source[list[start + lane]];
            }
        }
#pragma omp simd
        for (int lane = 0; lane < width; lane++) {
            valid[lane] = -(start + lane < length);
            rays->floats[RAY_FAR * width + lane] = start + lane < length ? INFINITY : -INFINITY;
        }
        packet_fire(rays, width, valid, study->scene->handle, study->coherent);
        int reached = 0;
        for (int lane = 0; lane < width; lane++) {
            int lit = rays->floats[RAY_FAR * width + lane] > 0;
            reached += lit;
            if (!of_suns) {
                study->sums[list[start + lane]] += (float)lit;
            }
        }
        if (of_suns) {
            study->sums[fixed] += (float)reached;
        }
    }
}

ALWAYS_INLINE void study_sensors(const embree_study *study, size_t first, size_t count, int width) {
    ray_packet rays;
    packet_start(&rays, width);
    for (size_t sensor = first; sensor < first + count; sensor++) {
        study->sums[sensor] = 0;
    }
    size_t sun_count = study->suns.count;
    for (size_t sun = 0; sun < sun_count; sun += study->packets_of_suns ? RUN_LENGTH : 1) {
        if (!study->packets_of_suns) {
            fire_run(study, &rays, sun, first, count, width);
            continue;
        }
        for (size_t sensor = first; sensor < first + count; sensor++) {
            fire_run(study, &rays, sensor, sun, least(RUN_LENGTH, sun_count - sun), width);
        }
    }
}

FOR_EACH_ISA static void study_task(void *user, size_t task, int worker) {
    (void)worker;
    const study_job *job = user;
    const embree_study *study = job->study;
    size_t first = task * study->task_step * job->sensors_per_task;
    size_t count = least(job->sensors_per_task, study->origins.count - first);
    unsigned denormals = flush_denormals();
    WITH_CONSTANT_WIDTH(study->packet_width, study_sensors, study, first, count);
    restore_denormals(denormals);
}

void embree_study_run(void *job) {
    const embree_study *study = job;
    scaphe_tracer *threads = study->self->tracer;
    size_t count = study->origins.count;
    size_t share = count / (TASKS_PER_THREAD * (size_t)scaphe_tracer_thread_count(threads)) + 1;
    study_job shared = {study, least(study->packets_of_suns ? share / 8 + 1 : share, RUN_LENGTH)};
    size_t stride = shared.sensors_per_task * study->task_step;
    scaphe_parallel_for(threads, (count + stride - 1) / stride, study_task, &shared);
}
