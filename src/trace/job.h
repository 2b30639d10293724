// What the passes of one trace share. docs/architecture.md describes them:
//
//  1. Deal receivers: each chunk of the input is cut into packets and sorted by region.
//  2. Deal triangles: each chunk of the moving triangles is listed under the regions it touches.
//  3. Trace slabs: each region's packets become a small tree, and its triangles stream past it.
#ifndef SCAPHE_TRACE_JOB_H
#define SCAPHE_TRACE_JOB_H

#include "core/numbers.h"
#include "trace/casters/scene.h"
#include "trace/curve.h"
#include "trace/regions.h"

#include <stdatomic.h>

enum {
    CHUNK_RECEIVERS = 8192,
    CHUNK_PACKETS = CHUNK_RECEIVERS / LANES,
    CHUNK_CLUSTERS = 256,
    MAX_SLAB_PACKETS = LANES * LANES * LANES,
};

// A rectangle in a face's view. With receivers in it, `z` is the greatest of theirs; with casters,
// nothing at or before `z` is in their shadow.
typedef struct light_box {
    float low_u, low_v, high_u, high_v, z;
} light_box;

// Up to 16 receivers that lie close together in the light's view.
typedef struct packet {
    light_box bounds;
    float largest_z; // in magnitude
    uint32_t first;  // its first receiver, or its place in the slab's order of singles
    uint16_t live;   // a bit for each lane that may yet be lit
    bool of_singles;
} packet;

// Consecutive packets of a chunk that are in one region.
typedef struct span {
    uint16_t first, count;
} span;

// A receiver whose neighbours in the input lie too far off to share a packet.
typedef struct single {
    float position[3]; // in its face's coordinates
    uint32_t receiver;
} single;

// Where each region's entries start in a chunk's part of an array; the next region's start ends
// them.
typedef uint16_t region_starts[MAX_REGIONS + 1];

// Some of 16 consecutive moving triangles.
typedef struct dealt_cluster {
    uint16_t cluster; // within its chunk
    uint16_t lanes;
} dealt_cluster;

// Each low bound is negated, so that taking maxima joins two.
typedef struct receiver_bounds {
    quad seen;      // -low u, -low v, high u, high v
    quad low, high; // of x, y and z in the face's coordinates
} receiver_bounds;

typedef struct region_tally {
    receiver_bounds bounds;
    uint32_t packets, singles;
} region_tally;

// As much of a region as one worker takes at once.
typedef struct slab_range {
    uint32_t region;
    uint32_t first_packet, packet_count, first_single, single_count;
} slab_range;

// Sixteen of them, as rows.
typedef struct light_boxes {
    alignas(64) float low_u[LANES];
    float low_v[LANES], high_u[LANES], high_v[LANES], z[LANES];
} light_boxes;

typedef struct trace_job {
    const scaphe_scene *scene;
    const curve_table *curve;
    local_light light;
    scaphe_points positions, normals; // `normals.data` may be NULL
    uint8_t *shadows;
    region_map regions;

    size_t receiver_chunk_count;
    packet *packets;
    span *spans;
    single *singles;
    region_starts *span_starts, *single_starts;
    region_tally (*tallies)[MAX_REGIONS]; // per worker; then the first has the sums
    atomic_bool has_bad_receiver;

    size_t triangle_chunk_count;
    light_boxes region_boxes[MAX_REGIONS / LANES];
    unsigned face_regions[FACE_COUNT][MAX_REGIONS / LANES]; // a bit for each with any receiver
    unsigned used_faces;
    dealt_cluster *dealt;
    size_t dealt_per_chunk;
    region_starts *dealt_starts;

    slab_range *slabs;
    size_t slab_capacity; // in packets

    char *worker_memory;
    size_t worker_size;
} trace_job;

struct batch_job;

// The passes, compiled for one instruction set. Each task's user is the trace_job.
typedef struct trace_kernel {
    size_t (*worker_size)(const trace_job *job);
    job_task *deal_receivers, *deal_triangles, *trace_slab;

    // The tasks of a batch, whose user is the batch_job.
    size_t (*block_size)(const struct batch_job *job);
    job_task *trace_block, *trace_skies;
} trace_kernel;

extern const trace_kernel kernel_scalar, kernel_sse2, kernel_avx2, kernel_avx512, kernel_neon;
const trace_kernel *kernel_for(scaphe_isa isa);

static inline char *worker_memory(const trace_job *job, int worker) {
    return job->worker_memory + (size_t)worker * job->worker_size;
}

static const light_box NO_RECEIVERS = {INFINITY, INFINITY, -INFINITY, -INFINITY, -INFINITY};

static inline receiver_bounds no_receiver_bounds(void) {
    quad none = (quad){0} - INFINITY;
    return (receiver_bounds){none, none, none};
}

static inline void receiver_bounds_join(receiver_bounds *sum, receiver_bounds other) {
    sum->seen = quad_max(sum->seen, other.seen);
    sum->low = quad_max(sum->low, other.low);
    sum->high = quad_max(sum->high, other.high);
}

// From a sun, a receiver's u and v err by more the farther it is along z; see project_hull.
static inline light_box widened(const light_face *face, light_box bounds, float largest_z) {
    float error = face->is_sun ? 3 * EPSILON * largest_z : 0;
    return (light_box){bounds.low_u - error, bounds.low_v - error, bounds.high_u + error,
                       bounds.high_v + error, bounds.z};
}

static inline light_box light_box_around(const light_face *face, receiver_bounds bounds) {
    quad seen = bounds.seen;
    return widened(face, (light_box){-seen[0], -seen[1], seen[2], seen[3], bounds.high[2]},
                   max_float(bounds.low[2], bounds.high[2]));
}

static inline void light_boxes_set(light_boxes *boxes, size_t lane, light_box bounds) {
    boxes->low_u[lane] = bounds.low_u;
    boxes->low_v[lane] = bounds.low_v;
    boxes->high_u[lane] = bounds.high_u;
    boxes->high_v[lane] = bounds.high_v;
    boxes->z[lane] = bounds.z;
}

static inline light_box light_boxes_get(const light_boxes *boxes, size_t lane) {
    return (light_box){boxes->low_u[lane], boxes->low_v[lane], boxes->high_u[lane],
                       boxes->high_v[lane], boxes->z[lane]};
}

#endif
