// What the two walks of a batch share: a tree of targets, which drop out as they are blocked, and
// the order in which to visit a node's children.
#ifndef SCAPHE_TRACE_KERNEL_BATCH_WALK_H
#define SCAPHE_TRACE_KERNEL_BATCH_WALK_H

#include "trace/batch/job.h"
#include "trace/kernel/branches.h"

// A bit counts only while those above it are set.
typedef struct live_targets {
    unsigned groups;
    uint16_t packets[LANES];
    uint16_t lanes[TREE_PACKETS];
} live_targets;

INLINE void set_live_packets(live_targets *live, unsigned group, unsigned packets) {
    live->packets[group] = (uint16_t)packets;
    live->groups &= ~((unsigned)!packets << group);
}

// Writes the roots of the hierarchies, and returns their number.
INLINE int list_roots(const batch_job *job, branch roots[2]) {
    const scaphe_scene *scene = job->scene;
    int count = 0;
    if (scene->instance_count) {
        roots[count++] = (branch){scene->instance_count == 1 ? scene->instances : NULL};
    }
    if (job->moving.mesh) {
        roots[count++] = (branch){&job->moving};
    }
    return count;
}

// Lists the children by rising z, and returns their number. Counting those before each takes no
// branch.
INLINE unsigned order_children(const light_boxes *seen, unsigned children, uint8_t order[LANES]) {
    FOR_EACH_BIT (i, children) {
        unsigned less = 0, at_most = 0;
        FOR_EACH_PART (lane) {
            wide z = wide_load(seen->z + lane), own = wide_splat(seen->z[i]);
            less |= mask_bits(wide_less(z, own)) << lane;
            at_most |= mask_bits(wide_at_most(z, own)) << lane;
        }
        order[__builtin_popcount((less | (at_most & ((1U << i) - 1))) & children)] = (uint8_t)i;
    }
    return (unsigned)__builtin_popcount(children);
}

// Sums --------------------------------------------------------------------------------------------

typedef struct unit_rows {
    alignas(64) double axis[3][LANES];
} unit_rows;

INLINE precise doubles_at(const double *from) {
    precise value;
    memcpy(&value, from, sizeof value);
    return value;
}

// Adds weights[lane] to the sums of the lit lanes. If `units` is not NULL, it is first multiplied
// by the cosine between the lane's vector there and `unit`. Nothing is fused, so every instruction
// set adds alike.
INLINE void add_lit_lanes(double sums[LANES], unsigned lit, const double weights[LANES],
                          const double (*units)[LANES], const double unit[3]) {
    float shares[LANES];
    FOR_EACH_PART (lane) {
        wide_store(shares + lane,
                   wide_select(mask_from_bits(lit >> lane), wide_splat(1), wide_splat(0)));
    }
    for (int lane = 0; lane < LANES; lane += PRECISE_WIDTH) {
        precise part = precise_load(shares + lane);
        if (units) {
            precise cosine = doubles_at(units[0] + lane) * unit[0] +
                             doubles_at(units[1] + lane) * unit[1] +
                             doubles_at(units[2] + lane) * unit[2];
            part *= precise_max(cosine, precise_splat(0));
        }
        precise sum = doubles_at(sums + lane) + part * doubles_at(weights + lane);
        memcpy(sums + lane, &sum, sizeof sum);
    }
}

#endif
