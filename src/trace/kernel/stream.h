// Triangles stream past a slab in clusters of 16. Each step down its tree queues the pairs that
// survive, so that the loops are long and free of branches. Every test is of one thing against 16,
// whichever way round takes fewer tests:
//
//     cluster and group -+-> triangle and group --+-> triangle and packet
//                        +-> cluster and packet --+
//                                                 +-> cluster and receiver
#ifndef SCAPHE_TRACE_KERNEL_STREAM_H
#define SCAPHE_TRACE_KERNEL_STREAM_H

#include "trace/kernel/slab.h"

// Short queues stay in the first-level cache, and let shadowed receivers drop out soon.
enum { HELD_CLUSTERS = 8, BOX_QUEUE = 128, RECEIVER_QUEUE = 256 };

// A pair is a group, packet or receiver, times 2^16, plus a triangle: its cluster's place in `held`
// times 16, plus its lane.
typedef struct stream {
    frusta held[HELD_CLUSTERS];
    uint32_t held_lanes[HELD_CLUSTERS], with_holes[HELD_CLUSTERS];
    light_box held_bounds[HELD_CLUSTERS];
    size_t held_count;
    unsigned set_up; // a bit for each that is held

    uint32_t group_pairs[BOX_QUEUE + 2 * LANES];   // of a triangle and a group
    uint32_t cluster_pairs[BOX_QUEUE + 2 * LANES]; // of a whole cluster and a packet
    uint32_t packet_pairs[RECEIVER_QUEUE + 2 * LANES];
    uint32_t receiver_pairs[RECEIVER_QUEUE + 2 * LANES];

    size_t newly_dark; // packets, since the slab's boxes were fitted
    slab_tree slab;
} stream;

// Returns the start of the queue, which is then empty.
__attribute__((noinline)) static uint32_t *test_packets(stream *flow, const uint32_t *end) {
    size_t count = (size_t)(end - flow->packet_pairs);
    slab_tree *slab = &flow->slab;
    const receiver_rows *rows = slab->rows;
    uint32_t *live = slab->live;
    size_t newly_dark = 0;

    // Two loops, so that the first never waits for a mask to reach the integer registers.
    uint16_t maybe[RECEIVER_QUEUE + LANES], surely[RECEIVER_QUEUE + LANES];
    for (size_t i = 0; i < count; i++) {
        uint32_t pair = flow->packet_pairs[i];
        verdict floats = test_frustum(&flow->held[(pair & 0xffff) / LANES], (int)(pair % LANES),
                                      &rows[pair >> 16], -1);
        maybe[i] = (uint16_t)floats.maybe;
        surely[i] = (uint16_t)floats.surely;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t pair = flow->packet_pairs[i], index = pair >> 16, lane = pair % LANES;
        const frusta *shadows = &flow->held[(pair & 0xffff) / LANES];
        unsigned was_live = live[index], blocked = maybe[i] & was_live;
        verdict floats = {blocked, surely[i]};
        unsigned has_holes = -(flow->with_holes[(pair & 0xffff) / LANES] >> lane & 1);
        if (__builtin_expect(blocked & (~floats.surely | has_holes), 0)) {
            blocked = settle(slab->job->scene, slab->face, shadows, lane, &rows[index], floats);
        }
        live[index] = was_live & ~blocked;
        newly_dark += (blocked == was_live) & (blocked != 0);
    }
    flow->newly_dark += newly_dark;
    return flow->packet_pairs;
}

// Returns the start of the queue, which is then empty.
__attribute__((noinline)) static uint32_t *test_receivers(stream *flow, const uint32_t *end) {
    slab_tree *slab = &flow->slab;
    const receiver_rows *rows = slab->rows;
    uint32_t *live = slab->live;
    size_t newly_dark = 0;
    for (const uint32_t *pair = flow->receiver_pairs; pair < end; pair++) {
        uint32_t index = (*pair >> 16) / LANES, lane = (*pair >> 16) % LANES;
        uint32_t held = (*pair & 0xffff) / LANES, was_live = live[index];
        verdict floats = test_frustum(&flow->held[held], -1, &rows[index], (int)lane);
        floats.maybe &= flow->held_lanes[held] & -(was_live >> lane & 1);
        unsigned blocked = (floats.maybe & floats.surely & ~flow->with_holes[held]) != 0;
        if (__builtin_expect(floats.maybe & (blocked - 1), 0)) {
            blocked = settle_receiver(slab->job->scene, slab->face, &flow->held[held], &rows[index],
                                      lane, floats);
        }
        live[index] = was_live & ~(blocked << lane);
        newly_dark += blocked & (was_live == 1U << lane);
    }
    flow->newly_dark += newly_dark;
    return flow->receiver_pairs;
}

INLINE unsigned all_if_fewer(unsigned lanes, unsigned others) {
    return -(unsigned)(__builtin_popcount(lanes) < __builtin_popcount(others));
}

INLINE void read_if_wanted(slab_tree *slab, size_t group, unsigned wanted) {
    if (__builtin_expect(!slab->states[group].is_read && wanted, 0)) {
        read_group(slab, group);
    }
}

// `end` is that of the packet pairs, here and below.
INLINE uint32_t *queue_packet_pairs(stream *flow, uint32_t *end, unsigned bits, uint32_t first,
                                    int shift) {
    end = emit_lanes(end, bits, first, shift);
    return end < flow->packet_pairs + RECEIVER_QUEUE ? end : test_packets(flow, end);
}

static uint32_t *test_group_pairs(stream *flow, size_t count, uint32_t *end) {
    const light_boxes *groups = flow->slab.groups;
    const uint32_t *live = flow->slab.live;
    for (size_t i = 0; i < count; i++) {
        uint32_t pair = flow->group_pairs[i], group = pair >> 16, caster = pair & 0xffff;
        unsigned packets = 0;
        FOR_EACH_PART (lane) {
            packets |= mask_bits(frustum_reaches(&flow->held[caster / LANES], (int)(caster % LANES),
                                                 wide_box_load(&groups[group], lane), lane) &
                                 wide_nonzero(live + group * LANES + lane))
                       << lane;
        }
        read_if_wanted(&flow->slab, group, packets);
        end = queue_packet_pairs(flow, end, packets, group * LANES << 16 | caster, 16);
    }
    return end;
}

static uint32_t *test_cluster_pairs(stream *flow, size_t count, uint32_t *end) {
    const light_boxes *groups = flow->slab.groups;
    const receiver_rows *rows = flow->slab.rows;
    const uint32_t *live = flow->slab.live;
    uint32_t *receivers_end = flow->receiver_pairs;
    for (size_t i = 0; i < count; i++) {
        uint32_t pair = flow->cluster_pairs[i], index = pair >> 16, held = (pair & 0xffff) / LANES;
        light_box around = light_boxes_get(&groups[index / LANES], index % LANES);
        unsigned triangles = frusta_over(&flow->held[held], around), receivers = 0;
        read_if_wanted(&flow->slab, index / LANES, 1);
        FOR_EACH_PART (lane) {
            wide u = wide_load(rows[index].u + lane), v = wide_load(rows[index].v + lane);
            wide_box points = {u, v, u, v, wide_load(rows[index].position[2] + lane)};
            receivers |= mask_bits(may_shadow(wide_box_splat(flow->held_bounds[held]), points))
                         << lane;
        }
        triangles &= flow->held_lanes[held];
        receivers &= live[index];
        unsigned by_receiver = all_if_fewer(receivers, triangles);
        end = queue_packet_pairs(flow, end, triangles & ~by_receiver, pair, 0);
        receivers_end = emit_lanes(receivers_end, receivers & by_receiver,
                                   index * LANES << 16 | held * LANES, 16);
        if (receivers_end >= flow->receiver_pairs + RECEIVER_QUEUE) {
            receivers_end = test_receivers(flow, receivers_end);
        }
    }
    test_receivers(flow, receivers_end);
    return end;
}

static void set_up(stream *flow, size_t held) {
    const slab_tree *slab = &flow->slab;
    frusta *shadows = &flow->held[held];
    unsigned lanes = set_frusta(slab->face, slab->reach, shadows, flow->held_lanes[held]);
    lanes &= frusta_reaching(shadows, slab->bounds, slab->region);
    flow->held_lanes[held] = lanes;
    flow->with_holes[held] = lanes_with_holes(shadows);
    FOR_EACH_PART (lane) {
        float *z = shadows->of.seen.z + lane;
        wide_store(z,
                   wide_select(mask_from_bits(lanes >> lane), wide_load(z), wide_splat(INFINITY)));
    }
}

// Frusta are set up only once their cluster is known to come near a packet.
static void test_pairs(stream *flow, unsigned near_packets, size_t group_pairs,
                       size_t cluster_pairs) {
    FOR_EACH_BIT (held, near_packets & ~flow->set_up) {
        set_up(flow, held);
    }
    flow->set_up |= near_packets;
    uint32_t *end = test_group_pairs(flow, group_pairs, flow->packet_pairs);
    test_packets(flow, test_cluster_pairs(flow, cluster_pairs, end));
}

static void test_held(stream *flow) {
    slab_tree *slab = &flow->slab;
    const uint32_t *end = find_groups(slab, flow->held_bounds, flow->held_count, slab->found);
    for (const uint32_t *next = slab->found; next < end;) {
        uint32_t *group_end = flow->group_pairs, *cluster_end = flow->cluster_pairs;
        unsigned near_packets = 0;
        for (; next < end && group_end < flow->group_pairs + BOX_QUEUE &&
               cluster_end < flow->cluster_pairs + BOX_QUEUE;
             next++) {
            uint32_t pair = *next, group = pair >> 16, held = (pair & 0xffff) / LANES;
            unsigned packets = live_packets_reached(slab, flow->held_bounds[held], group);
            unsigned triangles =
                flow->held_lanes[held] &
                casters_reaching(&flow->held[held].of.seen,
                                 light_boxes_get(&slab->blocks[group / LANES], group % LANES));
            unsigned by_packet = all_if_fewer(packets, triangles);
            group_end = emit_lanes(group_end, triangles & ~by_packet, pair, 0);
            cluster_end = emit_lanes(cluster_end, packets & by_packet,
                                     group * LANES << 16 | held * LANES, 16);
            near_packets |= (unsigned)((packets != 0) & (triangles != 0)) << held;
        }
        test_pairs(flow, near_packets, (size_t)(group_end - flow->group_pairs),
                   (size_t)(cluster_end - flow->cluster_pairs));
    }
    flow->held_count = flow->set_up = 0;
    if (flow->newly_dark > slab->group_count) {
        fit_slab(slab);
        flow->newly_dark = 0;
    }
}

// Where the next cluster goes. Its `cutouts` are for the caller to set.
INLINE frusta *next_held(stream *flow) {
    return &flow->held[flow->held_count];
}

// Takes the chosen lanes of the triangles that have been projected into next_held.
INLINE void stream_cluster(stream *flow, unsigned lanes) {
    slab_tree *slab = &flow->slab;
    size_t held = flow->held_count;
    casters *triangles = &flow->held[held].of;
    flow->held_lanes[held] = lanes &= casters_reaching(&triangles->seen, slab->bounds);
    if (!slab->is_sorted && lanes) {
        set_up(flow, held);
        lanes = flow->held_lanes[held];
        if (lanes) {
            flow->set_up = 1;
            sort_slab(slab);
        }
    }
    if (!lanes) {
        return;
    }
    flow->held_bounds[held] =
        widened(slab->face, box_around_casters(&triangles->seen, lanes), slab->reach.z);
    if (++flow->held_count == HELD_CLUSTERS) {
        test_held(flow);
    }
}

INLINE bool is_all_dark(const stream *flow) {
    return flow->slab.bounds.z == -INFINITY;
}

#endif
