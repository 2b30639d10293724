// Triangles stream past a slab, 16 at a time. Each step down its tree queues the pairs that
// survive, so that the loops are long and free of branches:
//
//     16 triangles against a group's box -> one against 16 packets' boxes -> one against 16
//     receivers
#ifndef SCAPHE_TRACE_KERNEL_STREAM_H
#define SCAPHE_TRACE_KERNEL_STREAM_H

#include "trace/kernel/slab.h"

// Short queues stay in the first-level cache, and let shadowed receivers drop out soon.
enum { HELD_CLUSTERS = 8, GROUP_QUEUE = 128, PACKET_QUEUE = 256 };

// A triangle is its cluster's place in `held` times 16, plus its lane.
typedef struct stream {
    frusta held[HELD_CLUSTERS];
    uint32_t group_pairs[GROUP_QUEUE + 2 * LANES];   // group << 16 | triangle
    uint32_t packet_pairs[PACKET_QUEUE + 2 * LANES]; // triangle << 16 | packet
    size_t held_count, group_pair_count;
    size_t newly_dark; // packets, since the slab's boxes were fitted
    slab_tree slab;
} stream;

INLINE void test_packets_with(stream *flow, size_t count, bool has_cutouts) {
    slab_tree *slab = &flow->slab;
    const receiver_rows *rows = slab->rows;
    packet_group *groups = slab->groups;
    size_t newly_dark = 0;
    COUNT(packet_pairs, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t pair = flow->packet_pairs[i], index = pair & 0xffff, lane = pair >> 16 & 15;
        const frusta *shadows = &flow->held[pair >> 20];
        uint32_t *live = &groups[index / LANES].live[index % LANES];
        verdict floats = test_frustum(shadows, (int)lane, &rows[index], -1);
        unsigned was_live = *live, blocked = floats.maybe &= was_live;
        COUNT(hits, blocked != 0);
        if (__builtin_expect((blocked & ~floats.surely) ||
                                 (has_cutouts && blocked && cutout_of(shadows, lane)),
                             0)) {
            COUNT(doubts, 1);
            blocked = settle(slab->job->scene, slab->face, shadows, lane, &rows[index], floats);
        }
        *live = was_live & ~blocked;
        newly_dark += (blocked == was_live) & (blocked != 0);
    }
    flow->newly_dark += newly_dark;
}

static void test_packets(stream *flow, size_t count) {
    if (flow->slab.job->scene->cutouts.triangles) {
        test_packets_with(flow, count, true);
    } else {
        test_packets_with(flow, count, false);
    }
}

static void test_groups(stream *flow) {
    slab_tree *slab = &flow->slab;
    const packet_group *groups = slab->groups;
    const group_state *states = slab->states;
    uint32_t *end = flow->packet_pairs;
    COUNT(group_pairs, flow->group_pair_count);
    for (size_t i = 0, count = flow->group_pair_count; i < count; i++) {
        uint32_t pair = flow->group_pairs[i], index = pair >> 16;
        const frusta *shadows = &flow->held[(pair & 0xffff) / LANES];
        const packet_group *group = &groups[index];
        unsigned packets = 0;
        FOR_EACH_PART (lane) {
            packets |= mask_bits(frustum_reaches(shadows, pair % LANES,
                                                 wide_box_load(&group->boxes, lane)) &
                                 wide_nonzero(group->live + lane))
                       << lane;
        }
        if (__builtin_expect(!states[index].is_read && packets, 0)) {
            COUNT(groups_read, 1);
            read_group(slab, index);
        }
        end = emit_lanes(end, packets, pair << 16 | index * LANES);
        if (end >= flow->packet_pairs + PACKET_QUEUE) {
            test_packets(flow, (size_t)(end - flow->packet_pairs));
            end = flow->packet_pairs;
        }
    }
    test_packets(flow, (size_t)(end - flow->packet_pairs));
    flow->group_pair_count = 0;
}

static void drain(stream *flow) {
    test_groups(flow);
    flow->held_count = 0;
    if (flow->newly_dark > flow->slab.group_count * TUNE("REFIT", 1)) {
        COUNT(fits, 1);
        fit_slab(&flow->slab);
        flow->newly_dark = 0;
    }
}

// Where the next cluster goes. Its `cutouts` are for the caller to set.
INLINE frusta *next_held(stream *flow) {
    return &flow->held[flow->held_count];
}

static void stream_cluster(stream *flow, const cluster *in_scene, unsigned lanes) {
    slab_tree *slab = &flow->slab;
    frusta *shadows = next_held(flow);
    const light_boxes *seen = &shadows->of.seen;
    COUNT(clusters, 1);
    lanes &= project_triangles(slab->face, in_scene, &shadows->of);
    lanes &= casters_reaching(seen, slab->bounds);
    if (!lanes) {
        return;
    }
    if (!slab->is_sorted) {
        COUNT(sorted, slab->packet_count);
        sort_slab(slab);
    }
    COUNT(setups, 1);
    lanes = set_frusta(slab->face, slab->reach, shadows, lanes);
    light_box bounds = box_around_casters(seen, lanes);
    uint32_t first = (uint32_t)flow->held_count * LANES;
    FOR_EACH_BIT (block, receivers_reached(bounds, &slab->root)) {
        FOR_EACH_BIT (i, receivers_reached(bounds, &slab->blocks[block])) {
            COUNT(group_tests, 1);
            unsigned reaching = casters_reaching(seen, light_boxes_get(&slab->blocks[block], i));
            uint32_t *end = emit_lanes(flow->group_pairs + flow->group_pair_count, reaching & lanes,
                                       (block * LANES + i) << 16 | first);
            flow->group_pair_count = (size_t)(end - flow->group_pairs);
            if (flow->group_pair_count >= GROUP_QUEUE) {
                test_groups(flow);
            }
        }
    }
    if (++flow->held_count == HELD_CLUSTERS) {
        drain(flow);
    }
}

INLINE bool is_all_dark(const stream *flow) {
    return flow->slab.bounds.z == -INFINITY;
}

#endif
