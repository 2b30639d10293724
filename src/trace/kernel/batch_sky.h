// One receiver against many suns: which it faces, which of those it sees, and what they add up to.
#ifndef SCAPHE_TRACE_KERNEL_BATCH_SKY_H
#define SCAPHE_TRACE_KERNEL_BATCH_SKY_H

#include "trace/kernel/batch_sky_walk.h"

typedef struct sky_receiver {
    float position[3];
    float normal[3]; // as the rule rounds it; zero if it has none
    bool has_normal;
    double unit_normal[3];
} sky_receiver;

__attribute__((noinline)) static unsigned facing_exactly(const float normal[3],
                                                         const sun_packet *suns, unsigned lanes) {
    FOR_EACH_BIT (i, lanes) {
        local_light sun = {SCAPHE_SUN,
                           {suns->direction[0][i], suns->direction[1][i], suns->direction[2][i]}};
        if (!normal_faces_light(&sun, (double[]){normal[0], normal[1], normal[2]}, sun.vector)) {
            lanes &= ~(1U << i);
        }
    }
    return lanes;
}

// Makes live the suns that the receiver faces. With |u|, |v| <= 1, its horizon's score errs by at
// most 4 epsilon of the normal's magnitudes: one each for u or v or the shifted offset, a product
// and two sums. The magnitudes sum to 1 or more, so underflow adds nothing of note.
static void face_sky(live_targets *live, const sky_patch *patch, const sky_receiver *receiver) {
    float normal[3];
    to_face(&patch->face, receiver->normal, normal);
    float error = 5 * EPSILON * (fabsf(normal[0]) + fabsf(normal[1]) + fabsf(normal[2]));
    sky_line horizon =
        sky_line_of(normal[0], normal[1], receiver->has_normal ? normal[2] + error : 1);
    size_t packet_count = divide_up(patch->sun_count, LANES);
    memset(live->lanes, 0xff, packet_count * sizeof *live->lanes);
    live->lanes[packet_count - 1] >>= packet_count * LANES - patch->sun_count;
    live->groups = (1U << divide_up(packet_count, LANES)) - 1;
    FOR_EACH_BIT (group, live->groups) {
        verdict packets = packets_inside(&horizon, 1, 2 * error, &patch->groups[group]);
        size_t first = (size_t)group * LANES;
        unsigned facing = packets.maybe & first_lanes(packet_count - first);
        FOR_EACH_BIT (i, facing & ~packets.surely) {
            const sun_packet *suns = &patch->packets[first + i];
            verdict floats = suns_inside(&horizon, 1, 2 * error, suns);
            if (floats.maybe != floats.surely) {
                floats.surely |= facing_exactly(normal, suns, floats.maybe & ~floats.surely);
            }
            live->lanes[first + i] &= (uint16_t)floats.surely;
            facing &= ~((unsigned)!live->lanes[first + i] << i);
        }
        set_live_packets(live, group, facing);
    }
}

static void record_sky(const batch_job *job, const live_targets *live, const sky_patch *patch,
                       const sky_receiver *receiver, size_t index) {
    const scaphe_batch *batch = job->batch;
    const double *unit_normal =
        batch->cosine && receiver->has_normal ? receiver->unit_normal : NULL;
    bool is_weighted = batch->sums && (batch->weights || unit_normal);
    uint8_t *row = batch->lit_bits ? lit_row(batch, index) + job->first_light / 8 : NULL;
    double sums[LANES] = {0};
    int count = 0;
    FOR_EACH_BIT (group, live->groups) {
        FOR_EACH_BIT (i, live->packets[group]) {
            const sun_weights *suns = &patch->weights[group * LANES + i];
            unsigned lit = live->lanes[group * LANES + i];
            count += __builtin_popcount(lit);
            if (is_weighted) {
                add_lit_lanes(sums, lit, suns->weight, unit_normal ? suns->unit : NULL,
                              unit_normal);
            }
            FOR_EACH_BIT (lane, row ? lit : 0) {
                row[suns->light[lane] / 8] |= (uint8_t)(1 << suns->light[lane] % 8);
            }
        }
    }
    double sum = is_weighted ? 0 : count;
    for (int lane = 0; is_weighted && lane < LANES; lane++) {
        sum += sums[lane];
    }
    if (batch->sums) {
        batch->sums[index] += sum;
    }
}

static sky_receiver read_sky_receiver(const batch_job *job, size_t index) {
    sky_receiver receiver = {0};
    points_to_local(&job->receivers->positions, index, 1, job->scene->origin, receiver.position);
    if (job->receivers->normals.data) {
        double normal[3];
        point_read(&job->receivers->normals, index, normal);
        direction_to_floats(normal, receiver.normal);
        receiver.has_normal = unit_vector(normal, receiver.unit_normal);
    }
    return receiver;
}

static void trace_skies(void *user, size_t task, int worker) {
    (void)worker;
    const batch_job *job = user;
    size_t first = job->first_receiver + task * job->per_task;
    size_t end = min_size(first + job->per_task, job->end_receiver);
    sky_walk walk = {job->scene};
    few_suns few = {0};
    branch roots[2];
    int root_count = list_roots(job, roots);
    for (size_t index = first; index < end; index++) {
        sky_receiver receiver = read_sky_receiver(job, index);
        for (size_t i = 0; i < job->patch_count; i++) {
            const sky_patch *patch = walk.patch = &job->patches[i];
            walk.eye = patch->face;
            to_face(&patch->face, receiver.position, walk.eye.light);
            face_sky(&walk.live, patch, &receiver);
            for (int root = 0; root < root_count && walk.live.groups; root++) {
                walk.bounds = box_around_receivers(&patch->root, walk.live.groups);
                walk_sky(&walk, roots[root], &few);
            }
            record_sky(job, &walk.live, patch, &receiver, index);
        }
    }
}

#endif
