// Triangles stream past a slab, 16 at a time. Each step down its tree queues the pairs that
// survive, so that the loops are long and free of branches. A cluster meets a group by whichever
// way takes fewer tests:
//
//     each triangle against the 16 packets' boxes, or each packet's box against the 16 triangles,
//
// and then each triangle that is left meets a packet's 16 receivers.
#ifndef SCAPHE_TRACE_KERNEL_STREAM_H
#define SCAPHE_TRACE_KERNEL_STREAM_H

#include "trace/kernel/slab.h"

// Short queues stay in the first-level cache, and let shadowed receivers drop out soon.
enum { HELD_CLUSTERS = 8, BOX_QUEUE = 128, RECEIVER_QUEUE = 256 };

// A pair is a group or a packet, times 2^16, plus a triangle: its cluster's place in `held` times
// 16, plus its lane.
typedef struct stream {
    frusta held[HELD_CLUSTERS];
    uint32_t held_lanes[HELD_CLUSTERS];
    size_t held_count, set_up_count;

    uint32_t group_pairs[BOX_QUEUE + 2 * LANES];   // of a triangle and a group
    uint32_t cluster_pairs[BOX_QUEUE + 2 * LANES]; // of a whole cluster and a packet
    uint32_t packet_pairs[RECEIVER_QUEUE + 2 * LANES];
    size_t group_pair_count, cluster_pair_count;

    size_t newly_dark; // packets, since the slab's boxes were fitted
    slab_tree slab;
} stream;

INLINE void test_packets_with(stream *flow, size_t count, bool has_cutouts) {
    slab_tree *slab = &flow->slab;
    const receiver_rows *rows = slab->rows;
    uint32_t *live = slab->live;
    size_t newly_dark = 0;
    COUNT(packet_pairs, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t pair = flow->packet_pairs[i], index = pair >> 16, lane = pair % LANES;
        const frusta *shadows = &flow->held[(pair & 0xffff) / LANES];
        verdict floats = test_frustum(shadows, (int)lane, &rows[index], -1);
        unsigned was_live = live[index], blocked = floats.maybe &= was_live;
        COUNT(hits, blocked != 0);
        if (__builtin_expect(
                (blocked & ~floats.surely) || (has_cutouts && blocked && cutout_of(shadows, lane)),
                0)) {
            COUNT(doubts, 1);
            blocked = settle(slab->job->scene, slab->face, shadows, lane, &rows[index], floats);
        }
        live[index] = was_live & ~blocked;
        newly_dark += (blocked == was_live) & (blocked != 0);
    }
    flow->newly_dark += newly_dark;
}

// Returns the start of the queue, which is then empty.
__attribute__((noinline)) static uint32_t *test_packets(stream *flow, const uint32_t *end) {
    size_t count = (size_t)(end - flow->packet_pairs);
    if (flow->slab.job->scene->cutouts.triangles) {
        test_packets_with(flow, count, true);
    } else {
        test_packets_with(flow, count, false);
    }
    return flow->packet_pairs;
}

// `end` is that of the packet pairs, here and below.
INLINE uint32_t *queue_packet_pairs(stream *flow, uint32_t *end, unsigned bits, uint32_t first,
                                    int shift) {
    slab_tree *slab = &flow->slab;
    size_t group = (first >> 16) / LANES;
    if (__builtin_expect(!slab->states[group].is_read && bits, 0)) {
        COUNT(groups_read, 1);
        read_group(slab, group);
    }
    end = emit_lanes(end, bits, first, shift);
    return end < flow->packet_pairs + RECEIVER_QUEUE ? end : test_packets(flow, end);
}

static uint32_t *test_group_pairs(stream *flow, uint32_t *end) {
    const light_boxes *groups = flow->slab.groups;
    const uint32_t *live = flow->slab.live;
    COUNT(group_pairs, flow->group_pair_count);
    for (size_t i = 0, count = flow->group_pair_count; i < count; i++) {
        uint32_t pair = flow->group_pairs[i], group = pair >> 16, caster = pair & 0xffff;
        unsigned packets = 0;
        FOR_EACH_PART(lane) {
            packets |= mask_bits(frustum_reaches(&flow->held[caster / LANES], (int)(caster % LANES),
                                                 wide_box_load(&groups[group], lane), lane) &
                                 wide_nonzero(live + group * LANES + lane))
                       << lane;
        }
        end = queue_packet_pairs(flow, end, packets, group * LANES << 16 | caster, 16);
    }
    flow->group_pair_count = 0;
    return end;
}

static uint32_t *test_cluster_pairs(stream *flow, uint32_t *end) {
    const light_boxes *groups = flow->slab.groups;
    const uint32_t *live = flow->slab.live;
    COUNT(cluster_pairs, flow->cluster_pair_count);
    for (size_t i = 0, count = flow->cluster_pair_count; i < count; i++) {
        uint32_t pair = flow->cluster_pairs[i], index = pair >> 16, held = (pair & 0xffff) / LANES;
        wide_box receivers = wide_box_splat(light_boxes_get(&groups[index / LANES], index % LANES));
        unsigned triangles = 0;
        FOR_EACH_PART(lane) {
            triangles |= mask_bits(frustum_reaches(&flow->held[held], -1, receivers, lane)) << lane;
        }
        triangles &= flow->held_lanes[held] & -(unsigned)(live[index] != 0);
        end = queue_packet_pairs(flow, end, triangles, pair, 0);
    }
    flow->cluster_pair_count = 0;
    return end;
}

// Put off until a cluster is known to come near a packet, and done for several at once.
static void set_up_held(stream *flow, size_t end) {
    const slab_tree *slab = &flow->slab;
    for (size_t i = flow->set_up_count; i < end; i++) {
        COUNT(setups, 1);
        frusta *shadows = &flow->held[i];
        unsigned lanes = set_frusta(slab->face, slab->reach, shadows, flow->held_lanes[i]);
        lanes &= frusta_reaching(shadows, slab->bounds, slab->region);
        flow->held_lanes[i] = lanes;
        FOR_EACH_PART(lane) {
            float *z = shadows->of.seen.z + lane;
            wide_store(z, wide_select(mask_from_bits(lanes >> lane), wide_load(z), wide_splat(INFINITY)));
        }
    }
    flow->set_up_count = end;
}

static void test_pairs(stream *flow, size_t held_end) {
    set_up_held(flow, held_end);
    test_packets(flow, test_cluster_pairs(flow, test_group_pairs(flow, flow->packet_pairs)));
}

static void drain(stream *flow) {
    test_pairs(flow, flow->held_count);
    flow->held_count = flow->set_up_count = 0;
    if (flow->newly_dark > flow->slab.group_count * TUNE("REFIT", 1)) {
        fit_slab(&flow->slab);
        flow->newly_dark = 0;
    }
}

// Where the next cluster goes. Its `cutouts` are for the caller to set.
INLINE frusta *next_held(stream *flow) {
    return &flow->held[flow->held_count];
}

// Returns whether it queued any.
INLINE bool queue_box_pairs(stream *flow, light_box bounds, unsigned lanes, uint32_t group) {
    const slab_tree *slab = &flow->slab;
    unsigned packets = receivers_reached(bounds, &slab->groups[group]) & live_packets(slab, group);
    unsigned triangles =
        lanes & casters_reaching(&next_held(flow)->of.seen,
                                 light_boxes_get(&slab->blocks[group / LANES], group % LANES));
    unsigned by_packet = -(unsigned)(__builtin_popcount(packets) < __builtin_popcount(triangles));
    uint32_t first = (uint32_t)flow->held_count * LANES;
    uint32_t *group_end = emit_lanes(flow->group_pairs + flow->group_pair_count,
                                     triangles & ~by_packet, group << 16 | first, 0);
    uint32_t *cluster_end = emit_lanes(flow->cluster_pairs + flow->cluster_pair_count,
                                       packets & by_packet, group * LANES << 16 | first, 16);
    flow->group_pair_count = (size_t)(group_end - flow->group_pairs);
    flow->cluster_pair_count = (size_t)(cluster_end - flow->cluster_pairs);
    if ((flow->group_pair_count | flow->cluster_pair_count) >= BOX_QUEUE) {
        test_pairs(flow, flow->held_count + 1);
    }
    return (packets != 0) & (triangles != 0);
}

static void stream_cluster(stream *flow, const cluster *in_scene, unsigned lanes) {
    slab_tree *slab = &flow->slab;
    casters *triangles = &next_held(flow)->of;
    COUNT(clusters, 1);
    lanes &= project_triangles(slab->face, in_scene, triangles);
    lanes &= casters_reaching(&triangles->seen, slab->bounds);
    flow->held_lanes[flow->held_count] = lanes;
    if (lanes && !slab->is_sorted) {
        set_up_held(flow, 1);
        lanes = flow->held_lanes[0];
        flow->set_up_count = lanes != 0;
        if (lanes) {
            COUNT(sorted, slab->packet_count);
            sort_slab(slab);
        }
    }
    if (!lanes) {
        return;
    }
    light_box bounds = box_around_casters(&triangles->seen, lanes);
    bool is_held = flow->set_up_count > flow->held_count;
    FOR_EACH_BIT(block, receivers_reached(bounds, &slab->root)) {
        FOR_EACH_BIT(i, receivers_reached(bounds, &slab->blocks[block])) {
            COUNT(group_tests, 1);
            is_held |= queue_box_pairs(flow, bounds, lanes, block * LANES + i);
        }
    }
    flow->held_count += is_held;
    if (flow->held_count == HELD_CLUSTERS) {
        drain(flow);
    }
}

INLINE bool is_all_dark(const stream *flow) {
    return flow->slab.bounds.z == -INFINITY;
}

#endif
