// A 16-way tree of boxes over what does not move. It culls; it never decides an answer.
#ifndef SCAPHE_TRACE_CASTERS_HIERARCHY_H
#define SCAPHE_TRACE_CASTERS_HIERARCHY_H

#include "core/jobs.h"
#include "core/select.h"

#include <stdalign.h>

enum { LANES = 16, ALL_LANES = 0xffff };

typedef struct box {
    float low[3], high[3];
} box;

typedef struct box_node {
    alignas(64) float low[3][LANES];
    float high[3][LANES];
    uint32_t child[LANES]; // the index of a leaf or of a node
    uint32_t used, leaves; // a bit per lane
    uint32_t first, count; // the leaves below
} box_node;

extern const box EMPTY_BOX;

void box_add_point(box *bounds, const float point[3]);

static inline sort_item item_around(box bounds, uint32_t id) {
    sort_item item = {.id = id};
    for (int axis = 0; axis < 3; axis++) {
        item.key[axis] = (bounds.low[axis] + bounds.high[axis]) / 2;
        item.half_extent[axis] = (bounds.high[axis] - bounds.low[axis]) / 2;
        item.key[KEY_SIZE] += item.half_extent[axis];
    }
    return item;
}

// Orders the items so that each run of `leaf_size` is compact, and links those leaves into a tree
// whose root is the first node. `nodes` needs room for one per leaf. Returns how many it used.
size_t hierarchy_build(job_pool *pool, sort_item *items, size_t item_count, size_t leaf_size,
                       box_node *nodes);

// Fills in the nodes' boxes from the leaves', and returns the root's.
box hierarchy_fit(box_node *nodes, size_t node_count, const box *leaf_boxes);

#endif
