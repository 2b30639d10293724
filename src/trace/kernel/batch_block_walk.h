// One light's walk through the hierarchy, against a block of receivers.
#ifndef SCAPHE_TRACE_KERNEL_BATCH_BLOCK_WALK_H
#define SCAPHE_TRACE_KERNEL_BATCH_BLOCK_WALK_H

#include "trace/kernel/batch_walk.h"

typedef struct block_walk {
    light_boxes root, groups[LANES];
    const scaphe_scene *scene;
    const light_face *face;
    receiver_rows *rows;
    light_box bounds;
    receiver_reach reach;
    live_targets live;
} block_walk;

// Tests pairs, each a triangle's lane times 16 plus a packet's place in the group. Returns the
// packets that have gone dark.
INLINE unsigned shade_packets(block_walk *walk, const frusta *shadows, unsigned group,
                              const uint32_t *pairs, const uint32_t *end, bool has_cutouts) {
    const receiver_rows *rows = &walk->rows[(size_t)group * LANES];
    uint16_t *live = &walk->live.lanes[(size_t)group * LANES];
    unsigned dark = 0;
    for (; pairs < end; pairs++) {
        unsigned lane = *pairs / LANES, i = *pairs % LANES;
        verdict floats = test_frustum(shadows, (int)lane, &rows[i], -1);
        unsigned blocked = floats.maybe &= live[i];
        if (__builtin_expect(
                blocked & ~(has_cutouts && cutout_of(shadows, lane) ? 0 : floats.surely), 0)) {
            blocked = settle(walk->scene, walk->face, shadows, lane, &rows[i], floats);
        }
        live[i] &= (uint16_t)~blocked;
        dark |= (unsigned)!live[i] << i;
    }
    return dark;
}

__attribute__((noinline)) static void shade_group(block_walk *walk, const frusta *shadows,
                                                  unsigned lanes, unsigned group) {
    unsigned reaching = frusta_over(shadows, light_boxes_get(&walk->root, group));
    unsigned live = walk->live.packets[group];
    uint32_t pairs[LANES * LANES], *end = pairs;
    FOR_EACH_BIT (i, reaching & lanes) {
        unsigned packets = 0;
        FOR_EACH_PART (lane) {
            wide_box receivers = wide_box_load(&walk->groups[group], lane);
            packets |= mask_bits(frustum_reaches(shadows, (int)i, receivers, lane)) << lane;
        }
        end = emit_lanes(end, packets & live, i * LANES, 0);
    }
    unsigned dark = shadows->cutouts ? shade_packets(walk, shadows, group, pairs, end, true)
                                     : shade_packets(walk, shadows, group, pairs, end, false);
    if (dark) {
        set_live_packets(&walk->live, group, live & ~dark);
        light_boxes_set(&walk->root, group,
                        box_around_receivers(&walk->groups[group], live & ~dark));
    }
}

static void shade_block(block_walk *walk, branch at, unsigned groups) {
    frusta shadows;
    unsigned ahead = see_cluster(walk->face, at, &shadows), lanes = 0;
    FOR_EACH_BIT (group, groups) {
        lanes |= casters_reaching(&shadows.of.seen, light_boxes_get(&walk->root, group)) & ahead;
    }
    if (!lanes) {
        return;
    }
    lanes = set_frusta(walk->face, walk->reach, &shadows, lanes);
    FOR_EACH_BIT (group, groups) {
        shade_group(walk, &shadows, lanes, group);
    }
}

// Nearest to the light first, so that what lies behind a wall finds its receivers dark.
static void walk_block(block_walk *walk, branch at) {
    const box_node *node = node_at(walk->scene, at);
    light_boxes seen;
    unsigned children = see_children(walk->face, at, node, walk->bounds, &seen);
    uint8_t order[LANES];
    unsigned count = order_children(&seen, children, order);
    for (unsigned rank = 0; rank < count && walk->live.groups; rank++) {
        unsigned lane = order[rank];
        light_box caster = light_boxes_get(&seen, lane);
        unsigned groups = 0;
        FOR_EACH_BIT (i, receivers_reached(caster, &walk->root) & walk->live.groups) {
            groups |=
                (unsigned)!!(receivers_reached(caster, &walk->groups[i]) & walk->live.packets[i])
                << i;
        }
        branch child = child_at(walk->scene, at, node, lane);
        if (groups && child.is_cluster) {
            shade_block(walk, child, groups);
        } else if (groups) {
            walk_block(walk, child);
        }
    }
}

INLINE void start_block_walk(block_walk *walk, const light_face *face) {
    walk->face = face;
    walk->reach.z = 0;
    walk->live.groups = 0;
    memset(walk->live.packets, 0, sizeof walk->live.packets);
}

// Takes those of `lanes` that the face sees, and returns them.
INLINE unsigned add_packet(block_walk *walk, size_t index, const vector_rows *positions,
                           unsigned lanes) {
    receiver_rows *rows = &walk->rows[index];
    see_run(walk->face, positions, rows);
    lanes &= lanes_in_view(walk->face, rows);
    packet seen;
    set_packet(&seen, rows, lanes);
    if (lanes) {
        light_boxes_set(&walk->groups[index / LANES], index % LANES,
                        widened(walk->face, seen.bounds, seen.largest_z));
        walk->reach.z = max_float(walk->reach.z, seen.largest_z);
        walk->live.groups |= 1U << index / LANES;
        walk->live.packets[index / LANES] |= (uint16_t)(1U << index % LANES);
        walk->live.lanes[index] = (uint16_t)lanes;
    }
    return lanes;
}

// Leaves the lit receivers live.
static void finish_block_walk(block_walk *walk, const batch_job *job) {
    FOR_EACH_BIT (group, walk->live.groups) {
        light_boxes_set(&walk->root, group,
                        box_around_receivers(&walk->groups[group], walk->live.packets[group]));
    }
    walk->bounds = box_around_receivers(&walk->root, walk->live.groups);
    walk->reach.uv = largest_uv(walk->bounds);
    branch roots[2];
    for (int i = 0, count = list_roots(job, roots); i < count; i++) {
        walk_block(walk, roots[i]);
    }
}

#endif
