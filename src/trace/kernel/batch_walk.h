// Walks the scene's hierarchy against a tree of targets, which drop out as they are blocked.
#ifndef SCAPHE_TRACE_KERNEL_BATCH_WALK_H
#define SCAPHE_TRACE_KERNEL_BATCH_WALK_H

#include "trace/batch/job.h"
#include "trace/kernel/rays.h"

typedef struct target_walk target_walk;

// Drops the targets that a cluster blocks. `seen` is its box.
typedef void leaf_visitor(target_walk *walk, const instance *copy, uint32_t index, light_box seen);

struct target_walk {
    const scaphe_scene *scene;
    light_face face;
    leaf_visitor *visit;
    const void *targets; // for `visit`
    const light_boxes *root, *groups;
    light_box bounds;

    // A bit counts only while those above it are set.
    unsigned live_groups;
    uint16_t live_packets[LANES];
    uint16_t live[TREE_PACKETS];
};

INLINE void set_live_packets(target_walk *walk, unsigned group, unsigned packets) {
    walk->live_packets[group] = (uint16_t)packets;
    walk->live_groups &= ~((unsigned)!packets << group);
}

INLINE precise doubles_at(const double *from) {
    precise value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE unsigned suns_in_box(const sun_packet *suns, light_box caster) {
    unsigned inside = 0;
    FOR_EACH_PART (lane) {
        wide u = wide_load(suns->u + lane), v = wide_load(suns->v + lane);
        inside |= mask_bits(wide_at_most(wide_splat(caster.low_u), u) &
                            wide_at_most(u, wide_splat(caster.high_u)) &
                            wide_at_most(wide_splat(caster.low_v), v) &
                            wide_at_most(v, wide_splat(caster.high_v)))
                  << lane;
    }
    return inside;
}

INLINE bool reaches_live_target(const target_walk *walk, light_box caster) {
    FOR_EACH_BIT (group, receivers_reached(caster, walk->root) & walk->live_groups) {
        FOR_EACH_BIT (i,
                      receivers_reached(caster, &walk->groups[group]) & walk->live_packets[group]) {
            if (suns_in_box((const sun_packet *)walk->targets + group * LANES + i, caster) &
                walk->live[group * LANES + i]) {
                return true;
            }
        }
    }
    return false;
}

// Nearest to the eye first. `copy` is NULL among the nodes over the instances.
static void walk_node(target_walk *walk, const instance *copy, uint32_t index) {
    const scaphe_scene *scene = walk->scene;
    const box_node *node = copy ? &copy->mesh->nodes[index] : &scene->instance_nodes[index];
    light_boxes seen;
    COUNT(batch_nodes, 1);
    unsigned children = copy && copy->is_placed
                            ? project_children(&walk->face, node, &copy->placement, &seen)
                            : project_children(&walk->face, node, NULL, &seen);
    children &= casters_reaching(&seen, walk->bounds);

    // Each child's rank is the number of those before it, which takes no branch to count.
    uint8_t order[LANES];
    unsigned count = 0;
    FOR_EACH_BIT (i, children) {
        unsigned before = 0, earlier = (1U << i) - 1;
        FOR_EACH_PART (lane) {
            wide z = wide_load(seen.z + lane), own = wide_splat(seen.z[i]);
            before |= mask_bits(wide_less(z, own)) << lane;
            before |= mask_bits(wide_at_most(z, own)) << lane & earlier;
        }
        order[__builtin_popcount(before & children)] = (uint8_t)i;
        count++;
    }
    for (unsigned rank = 0; rank < count && walk->live_groups; rank++) {
        unsigned i = order[rank], is_leaf = node->leaves >> i & 1;
        light_box child = light_boxes_get(&seen, i);
        COUNT(batch_children, 1);
        if (is_leaf && copy) {
            walk->visit(walk, copy, node->child[i], child);
        } else if (reaches_live_target(walk, child)) {
            walk_node(walk, is_leaf ? &scene->instances[node->child[i]] : copy,
                      is_leaf ? 0 : node->child[i]);
        }
    }
}

static void walk_scene(target_walk *walk) {
    const scaphe_scene *scene = walk->scene;
    if (walk->live_groups && scene->instance_count) {
        walk->bounds = box_around_receivers(walk->root, walk->live_groups);
        walk_node(walk, scene->instance_count == 1 ? scene->instances : NULL, 0);
    }
}

#endif
