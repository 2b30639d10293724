// What the ways to trace a batch share. Each has a tree of up to 4,096 targets in a face's view, 16
// to a packet and 16 packets to a group, and walks the scene's hierarchy against it:
//
//  - Skies: the eye is one receiver, and the targets are suns.
//  - Blocks: the eye is one light, and the targets are receivers.
#ifndef SCAPHE_TRACE_BATCH_JOB_H
#define SCAPHE_TRACE_BATCH_JOB_H

#include "core/points.h"
#include "trace/job.h"

enum {
    GROUP_TARGETS = LANES * LANES,
    TREE_PACKETS = LANES * LANES,
    TREE_TARGETS = LANES * GROUP_TARGETS,

    // Lights are taken this many at a time, which bounds the memory.
    ROUND_LIGHTS = 8192,
    MAX_SKY_PATCHES = FACE_COUNT + ROUND_LIGHTS / TREE_TARGETS,
};

// Sixteen suns that stand close together. Lanes past the last sun repeat it.
typedef struct sun_packet {
    alignas(64) float direction[3][LANES]; // in the face's coordinates
    float u[LANES], v[LANES];
} sun_packet;

typedef struct sun_weights {
    alignas(64) double weight[LANES];
    double unit[3][LANES];
    uint16_t light[LANES]; // within the round
} sun_weights;

// Suns on one face of the cube around a receiver, where they are like receivers at infinity.
typedef struct sky_patch {
    light_boxes root, groups[LANES];
    light_face face; // of a point light, which each receiver moves to itself
    const sun_packet *packets;
    const sun_weights *weights;
    size_t sun_count;
} sky_patch;

typedef struct batch_job {
    const scaphe_scene *scene;
    const scaphe_batch *batch;
    const scaphe_receivers *receivers;
    instance moving;                 // the moving triangles, if they are prepared for this batch
    size_t first_light, light_count; // of the round

    // Task i takes `per_task` receivers from first_receiver + i per_task on, up to the end.
    size_t first_receiver, end_receiver, per_task;

    // For skies.
    sky_patch *patches;
    size_t patch_count;

    // For blocks: the receivers from `first_sorted` on, with their local positions as keys.
    sort_item *sorted;
    size_t first_sorted;
    char *worker_memory;
    size_t worker_size;
} batch_job;

static inline double light_weight(const scaphe_batch *batch, size_t light) {
    return batch->weights ? batch->weights[light] : 1;
}

static inline uint8_t *lit_row(const scaphe_batch *batch, size_t receiver) {
    return batch->lit_bits + receiver * divide_up(batch->light_count, 8);
}

// Of a finite vector of any length. Returns false, and zeros, if it is zero.
static inline bool unit_vector(const double vector[3], double unit[3]) {
    double largest = max_double(max_double(fabs(vector[0]), fabs(vector[1])), fabs(vector[2]));
    for (int axis = 0; axis < 3; axis++) {
        unit[axis] = largest ? vector[axis] / largest : 0;
    }
    double squared = unit[0] * unit[0] + unit[1] * unit[1] + unit[2] * unit[2];
    double scale = largest ? 1 / sqrt(squared) : 0;
    for (int axis = 0; axis < 3; axis++) {
        unit[axis] *= scale;
    }
    return largest > 0;
}

static inline double cosine_of(const scaphe_light *light, const scaphe_receivers *receivers,
                               size_t i) {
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

#endif
