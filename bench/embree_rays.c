#include "embree_rays.h"

#include "embree_packet.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BLOCKS_PER_TASK = 128, TASKS_PER_THREAD = 8, BLOCKS_AHEAD = 4 };

static size_t block_length(const receiver_list *receivers, size_t first, bool by_tile) {
    size_t length = 1;
    while (length < MAX_LANES && first + length < receivers->count &&
           (!by_tile || receivers_share_tile(receivers, first, first + length))) {
        length++;
    }
    return length;
}

ray_blocks ray_blocks_create(const receiver_list *receivers, bool by_tile) {
    size_t count = 0;
    for (size_t i = 0; i < receivers->count; i += block_length(receivers, i, by_tile)) {
        count++;
    }
    ray_blocks blocks = {.origins =
                             aligned_alloc(64, (count + BLOCKS_AHEAD) * sizeof *blocks.origins),
                         .lane_counts = must_allocate(count, 1),
                         .blocked = must_allocate(count, sizeof *blocks.blocked),
                         .count = count};
    if (!blocks.origins) {
        give_up("out of memory");
    }
    for (size_t block = 0, first = 0; block < count; block++) {
        size_t length = block_length(receivers, first, by_tile);
        blocks.lane_counts[block] = (uint8_t)length;
        for (size_t lane = 0; lane < MAX_LANES; lane++) {
            const receiver *source = &receivers->items[first + (lane < length ? lane : 0)];
            for (int axis = 0; axis < 3; axis++) {
                blocks.origins[block][axis][lane] = source->lifted[axis];
            }
        }
        first += length;
    }
    return blocks;
}

void ray_blocks_free(ray_blocks *blocks) {
    free(blocks->origins);
    free(blocks->lane_counts);
    free(blocks->blocked);
}

void ray_blocks_read(const ray_blocks *blocks, uint8_t *shadows) {
    for (size_t block = 0; block < blocks->count; block++) {
        for (int lane = 0; lane < blocks->lane_counts[block]; lane++) {
            *shadows++ = blocks->blocked[block][lane] ? SCAPHE_BLOCKED : SCAPHE_LIT;
        }
    }
}

typedef struct trace_job {
    const embree_frame *frame;
    size_t blocks_per_task;
} trace_job;

typedef uint32_t lane_words __attribute__((vector_size(4 * MAX_LANES)));
typedef uint8_t lane_bytes __attribute__((vector_size(MAX_LANES)));

// The signs of the rays' far ends.
ALWAYS_INLINE void store_answers(const ray_packet *rays, uint8_t *blocked, int width) {
    if (width == MAX_LANES) {
        lane_words ends;
        memcpy(&ends, &rays->bits[RAY_FAR * width], sizeof ends);
        lane_bytes signs = __builtin_convertvector(ends >> 31, lane_bytes);
        memcpy(blocked, &signs, sizeof signs);
        return;
    }
#pragma omp simd
    for (int lane = 0; lane < width; lane++) {
        blocked[lane] = (uint8_t)(rays->bits[RAY_FAR * width + lane] >> 31);
    }
}

ALWAYS_INLINE void trace_blocks(const embree_frame *frame, size_t first, size_t end, int width) {
    const ray_blocks *blocks = frame->blocks;
    // A direction is light - origin for a point light, and ends there; a sun's has no end.
    bool sun = frame->light->kind == SCAPHE_SUN;
    float light[3], origin_weight = sun ? 0 : 1, far = sun ? INFINITY : 1;
    vec3d_store_floats(light, towards_light(frame->light, (vec3d){0}));
    ray_packet rays;
    packet_start(&rays, width);
    _Alignas(64) int valid[MAX_LANES];
    for (size_t block = first; block < end; block++) {
        int lane_count = blocks->lane_counts[block];
        for (int axis = 0; axis < 3; axis++) {
            __builtin_prefetch(blocks->origins[block + BLOCKS_AHEAD][axis]);
        }
        for (int start = 0; start < lane_count; start += width) {
            for (int axis = 0; axis < 3; axis++) {
                const float *restrict origins = &blocks->origins[block][axis][start];
#pragma omp simd
                for (int lane = 0; lane < width; lane++) {
                    rays.floats[(RAY_ORIGIN + axis) * width + lane] = origins[lane];
                    rays.floats[(RAY_DIRECTION + axis) * width + lane] =
                        light[axis] - origin_weight * origins[lane];
                }
            }
#pragma omp simd
            for (int lane = 0; lane < width; lane++) {
                rays.floats[RAY_FAR * width + lane] = far;
                valid[lane] = -(start + lane < lane_count);
            }
            packet_fire(&rays, width, valid, frame->scene->handle, frame->coherent);
            store_answers(&rays, &blocks->blocked[block][start], width);
        }
    }
}

FOR_EACH_ISA static void trace_task(void *user, size_t task, int worker) {
    (void)worker;
    const trace_job *job = user;
    size_t first = task * job->blocks_per_task, end = first + job->blocks_per_task;
    end = end < job->frame->blocks->count ? end : job->frame->blocks->count;
    unsigned denormals = flush_denormals();
    WITH_CONSTANT_WIDTH(job->frame->packet_width, trace_blocks, job->frame, first, end);
    restore_denormals(denormals);
}

void embree_trace(const embree_frame *frame) {
    scaphe_tracer *threads = frame->self->tracer;
    size_t count = frame->blocks->count;
    size_t share = count / (TASKS_PER_THREAD * (size_t)scaphe_tracer_thread_count(threads)) + 1;
    trace_job job = {frame, share < MOST_BLOCKS_PER_TASK ? share : MOST_BLOCKS_PER_TASK};
    size_t tasks = (count + job.blocks_per_task - 1) / job.blocks_per_task;
    scaphe_parallel_for(threads, tasks, trace_task, &job);
}
