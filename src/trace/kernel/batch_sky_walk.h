// One receiver's walk through the hierarchy, nearest first, against a patch of suns. A branch that
// has only a few live suns in its box takes them along in a list of their own.
#ifndef SCAPHE_TRACE_KERNEL_BATCH_SKY_WALK_H
#define SCAPHE_TRACE_KERNEL_BATCH_SKY_WALK_H

#include "trace/kernel/batch_sky_triangles.h"

enum { FEW_SUNS = 64 };

typedef struct sky_walk {
    const scaphe_scene *scene;
    const sky_patch *patch;
    light_face eye;
    light_box bounds;
    live_targets live;
} sky_walk;

typedef struct few_suns {
    alignas(64) float u[FEW_SUNS];
    float v[FEW_SUNS];
    uint32_t place[FEW_SUNS + LANES]; // in the patch
    size_t count;
    light_box bounds;
    uint64_t blocked;
} few_suns;

INLINE unsigned suns_in_box(const float u_row[LANES], const float v_row[LANES], light_box caster) {
    unsigned inside = 0;
    FOR_EACH_PART (lane) {
        wide u = wide_load(u_row + lane), v = wide_load(v_row + lane);
        inside |= mask_bits(wide_at_most(wide_splat(caster.low_u), u) &
                            wide_at_most(u, wide_splat(caster.high_u)) &
                            wide_at_most(wide_splat(caster.low_v), v) &
                            wide_at_most(v, wide_splat(caster.high_v)))
                  << lane;
    }
    return inside;
}

// A few suns --------------------------------------------------------------------------------------

INLINE light_box box_at_sun(const few_suns *few, int i) {
    return (light_box){few->u[i], few->v[i], few->u[i], few->v[i], INFINITY};
}

// Which of 16 casters have any of the suns in their boxes.
INLINE unsigned casters_over(const light_boxes *seen, const few_suns *few, uint64_t suns) {
    unsigned reaching = 0;
    for (; suns; suns &= suns - 1) {
        reaching |= casters_reaching(seen, box_at_sun(few, __builtin_ctzll(suns)));
    }
    return reaching;
}

// One sun at a time against 16 triangles.
static void cover_few_suns(const sky_walk *walk, branch at, few_suns *few, uint64_t suns) {
    frusta shadows;
    unsigned lanes = see_cluster(&walk->eye, at, &shadows);
    lanes &= casters_over(&shadows.of.seen, few, suns);
    lanes = lanes ? set_sky(&walk->eye, &shadows, lanes) : 0;
    unsigned opaque = ~lanes_with_holes(&shadows);
    uint64_t blocked = 0;
    for (; lanes && suns; suns &= suns - 1) {
        int i = __builtin_ctzll(suns);
        verdict floats = triangles_over(&shadows, few->u[i], few->v[i]);
        bool is_blocked = floats.surely & opaque & lanes;
        FOR_EACH_BIT (lane, floats.maybe & lanes & ~(floats.surely & opaque)) {
            unsigned sun = few->place[i] % LANES;
            is_blocked =
                is_blocked || settle_suns(walk->scene, &walk->eye, &shadows, lane,
                                          &walk->patch->packets[few->place[i] / LANES],
                                          (verdict){1U << sun, (floats.surely >> lane & 1) << sun});
        }
        blocked |= (uint64_t)is_blocked << i;
    }
    few->blocked |= blocked;
}

static void walk_few_suns(const sky_walk *walk, branch at, few_suns *few, uint64_t suns) {
    if (at.is_cluster) {
        cover_few_suns(walk, at, few, suns);
        return;
    }
    const box_node *node = node_at(walk->scene, at);
    light_boxes seen;
    unsigned children = see_children(&walk->eye, at, node, few->bounds, &seen);
    children &= casters_over(&seen, few, suns);
    uint8_t order[LANES];
    for (unsigned rank = 0, count = order_children(&seen, children, order); rank < count; rank++) {
        uint64_t inside = 0;
        for (size_t first = 0; first < few->count; first += LANES) {
            inside |= (uint64_t)suns_in_box(few->u + first, few->v + first,
                                            light_boxes_get(&seen, order[rank]))
                      << first;
        }
        inside &= suns & ~few->blocked;
        if (inside) {
            walk_few_suns(walk, child_at(walk->scene, at, node, order[rank]), few, inside);
        }
    }
}

// Takes `few` with its places and count.
static void branch_with_few_suns(sky_walk *walk, branch at, few_suns *few, light_box bounds) {
    const sun_packet *packets = walk->patch->packets;
    for (size_t i = 0; i < few->count; i++) {
        few->u[i] = packets[few->place[i] / LANES].u[few->place[i] % LANES];
        few->v[i] = packets[few->place[i] / LANES].v[few->place[i] % LANES];
    }
    few->bounds = bounds;
    few->bounds.z = INFINITY;
    few->blocked = 0;
    walk_few_suns(walk, at, few, UINT64_MAX >> (64 - few->count));
    live_targets *live = &walk->live;
    for (uint64_t left = few->blocked; left; left &= left - 1) {
        unsigned place = few->place[__builtin_ctzll(left)], index = place / LANES;
        live->lanes[index] &= (uint16_t) ~(1U << place % LANES);
        unsigned gone = (unsigned)!live->lanes[index] << index % LANES;
        set_live_packets(live, index / LANES, live->packets[index / LANES] & ~gone);
    }
}

// Many suns ---------------------------------------------------------------------------------------

// One triangle against a group. Returns the packets that stay live.
INLINE unsigned cover_group(sky_walk *walk, const frusta *shadows, unsigned lane, unsigned group,
                            unsigned live, unsigned reached) {
    sky_line edges[3];
    _Pragma("GCC unroll 3") for (int i = 0; i < 3; i++) {
        edges[i] = sky_line_of(shadows->edge[i][0][lane], shadows->edge[i][1][lane],
                               shadows->edge[i][2][lane]);
    }
    float sure = shadows->surely_inside[lane];
    unsigned opaque = cutout_of(shadows, lane) ? 0 : ALL_LANES;
    verdict packets = packets_inside(edges, 3, sure, &walk->patch->groups[group]);
    live &= ~(packets.surely & opaque);
    FOR_EACH_BIT (i, packets.maybe & live & reached) {
        const sun_packet *suns = &walk->patch->packets[group * LANES + i];
        uint16_t *lanes = &walk->live.lanes[group * LANES + i];
        verdict floats = suns_inside(edges, 3, sure, suns);
        unsigned blocked = floats.maybe &= *lanes;
        if (__builtin_expect(blocked & ~(floats.surely & opaque), 0)) {
            blocked = settle_suns(walk->scene, &walk->eye, shadows, lane, suns, floats);
        }
        *lanes &= (uint16_t)~blocked;
        live &= ~((unsigned)!*lanes << i);
    }
    return live;
}

// One triangle at a time against 16 suns.
static void cover_many_suns(sky_walk *walk, branch at, light_box bounds) {
    const sky_patch *patch = walk->patch;
    frusta shadows;
    const light_boxes *seen = &shadows.of.seen;
    unsigned lanes = set_sky(&walk->eye, &shadows, see_cluster(&walk->eye, at, &shadows));
    FOR_EACH_BIT (group, receivers_reached(bounds, &patch->root) & walk->live.groups) {
        unsigned live = walk->live.packets[group];
        FOR_EACH_BIT (lane, casters_reaching(seen, light_boxes_get(&patch->root, group)) & lanes) {
            unsigned reached =
                receivers_reached(light_boxes_get(seen, lane), &patch->groups[group]);
            if (reached & live) {
                live = cover_group(walk, &shadows, lane, group, live, reached);
            }
        }
        set_live_packets(&walk->live, group, live);
    }
}

// Lists the live suns in a box, and stops once there are more than a few.
INLINE size_t list_suns(const sky_walk *walk, light_box caster, uint32_t *list) {
    const sky_patch *patch = walk->patch;
    uint32_t *end = list;
    FOR_EACH_BIT (group, receivers_reached(caster, &patch->root) & walk->live.groups) {
        FOR_EACH_BIT (i, receivers_reached(caster, &patch->groups[group]) &
                             walk->live.packets[group]) {
            unsigned index = group * LANES + i;
            const sun_packet *suns = &patch->packets[index];
            end = emit_lanes(end, suns_in_box(suns->u, suns->v, caster) & walk->live.lanes[index],
                             index * LANES, 0);
            if (end > list + FEW_SUNS) {
                return FEW_SUNS + 1;
            }
        }
    }
    return (size_t)(end - list);
}

static void walk_sky(sky_walk *walk, branch at, few_suns *few) {
    const box_node *node = node_at(walk->scene, at);
    light_boxes seen;
    unsigned children = see_children(&walk->eye, at, node, walk->bounds, &seen);
    uint8_t order[LANES];
    unsigned count = order_children(&seen, children, order);
    for (unsigned rank = 0; rank < count && walk->live.groups; rank++) {
        branch child = child_at(walk->scene, at, node, order[rank]);
        light_box bounds = light_boxes_get(&seen, order[rank]);

        few->count = list_suns(walk, bounds, few->place);
        if (few->count <= FEW_SUNS) {
            if (few->count) {
                branch_with_few_suns(walk, child, few, bounds);
            }
        } else if (child.is_cluster) {
            cover_many_suns(walk, child, bounds);
        } else {
            walk_sky(walk, child, few);
        }
    }
}

#endif
