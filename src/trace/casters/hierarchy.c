#include "trace/casters/hierarchy.h"

#include "core/numbers.h"
#include "trace/simd/quad.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { BINS = 8, LEAST_SAMPLES = 64, MAX_SAMPLES = 256 };

const box EMPTY_BOX = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void box_add_box(box *bounds, const box *other) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = min_float(bounds->low[axis], other->low[axis]);
        bounds->high[axis] = max_float(bounds->high[axis], other->high[axis]);
    }
}

void box_add_point(box *bounds, const float point[3]) {
    box_add_box(bounds, &(box){{point[0], point[1], point[2]}, {point[0], point[1], point[2]}});
}

// Choosing a split --------------------------------------------------------------------------------

typedef struct bin {
    quad low, high; // the low bounds negated, so that a maximum joins two bins
    float count;
} bin;

static const bin EMPTY_BIN = {{-INFINITY, -INFINITY, -INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void bin_add(bin *sum, bin other) {
    *sum = (bin){quad_max(sum->low, other.low), quad_max(sum->high, other.high),
                 sum->count + other.count};
}

// The surface area heuristic, with a little of the perimeter for boxes that are lines.
static float bin_cost(bin items) {
    quad sides = items.low + items.high;
    float x = sides[0], y = sides[1], z = sides[2], sum = x + y + z;
    return items.count ? (x * y + y * z + z * x + sum * sum / 16) * items.count : INFINITY;
}

static void fill_bins(const sort_item *items, size_t count, size_t samples,
                      bin bins[KEY_COUNT][BINS]) {
    for (int i = 0; i < KEY_COUNT * BINS; i++) {
        bins[i / BINS][i % BINS] = EMPTY_BIN;
    }
    quad keys[MAX_SAMPLES], halves[MAX_SAMPLES], low = (quad){0} - INFINITY, high = low;
    for (size_t i = 0; i < samples; i++) {
        const sort_item *item = &items[samples == count ? i : sample_index(i, samples, count)];
        memcpy(&keys[i], item->key, sizeof(quad));
        halves[i] = (quad){item->half_extent[0], item->half_extent[1], item->half_extent[2]};
        low = quad_max(low, -keys[i]);
        high = quad_max(high, keys[i]);
    }
    quad scale = (BINS - 0.01F) / quad_max(high + low, (quad){0} + 0x1p-100F);
    for (size_t i = 0; i < samples; i++) {
        bin one = {halves[i] - keys[i], halves[i] + keys[i], 1};
        quad place = (keys[i] + low) * scale;
        for (int key = 0; key < KEY_COUNT; key++) {
            bin_add(&bins[key][(int)place[key]], one);
        }
    }
}

// Returns the share of the items that should go first. Size is a key too, to keep a few large
// triangles from swelling the boxes of many small ones.
static double choose_split(const sort_item *items, size_t count, int *best_key) {
    bin bins[KEY_COUNT][BINS];
    size_t samples = min_size(max_size(count / 8, LEAST_SAMPLES), min_size(count, MAX_SAMPLES));
    fill_bins(items, count, samples, bins);
    float best_cost = INFINITY, best_count = (float)samples / 2;
    *best_key = 0;
    for (int key = 0; key < KEY_COUNT; key++) {
        float cost_after[BINS];
        bin before = EMPTY_BIN, after = EMPTY_BIN;
        for (int i = BINS - 1; i > 0; i--) {
            bin_add(&after, bins[key][i]);
            cost_after[i] = bin_cost(after);
        }
        for (int i = 1; i < BINS; i++) {
            bin_add(&before, bins[key][i - 1]);
            float cost = bin_cost(before) + cost_after[i];
            *best_key = cost < best_cost ? key : *best_key;
            best_count = cost < best_cost ? before.count : best_count;
            best_cost = min_float(cost, best_cost);
        }
    }
    return best_count / (double)samples;
}

// Building, a level at a time ---------------------------------------------------------------------

typedef struct builder {
    sort_item *items;
    size_t item_count, leaf_size;
    box_node *nodes;
    size_t level_start;
    atomic_size_t node_count;
} builder;

// Returns how many of the leaves go first: at least a sixteenth to each side, which bounds the
// depth.
static uint32_t split_leaves(const builder *build, uint32_t first, uint32_t count) {
    sort_item *items = build->items + first * build->leaf_size;
    size_t item_count =
        min_size(count * build->leaf_size, build->item_count - first * build->leaf_size);
    int key;
    size_t before = (size_t)(choose_split(items, item_count, &key) * count + 0.5);
    size_t least = divide_up(count, LANES);
    before = min_size(max_size(before, least), count - least);
    select_rank(items, item_count, key, before * build->leaf_size);
    return (uint32_t)before;
}

static void build_node(void *user, size_t index, int worker) {
    (void)worker;
    builder *build = user;
    box_node *node = &build->nodes[build->level_start + index];

    // A child that fits a full subtree is left whole, which keeps the many low nodes well filled.
    size_t subtree = 1;
    while (subtree * LANES < node->count) {
        subtree *= LANES;
    }
    uint32_t first[LANES] = {node->first}, count[LANES] = {node->count};
    int children = 1;
    for (; children < LANES; children++) {
        int largest = 0;
        for (int i = 1; i < children; i++) {
            largest = count[i] > count[largest] ? i : largest;
        }
        if (count[largest] <= subtree) {
            break;
        }
        uint32_t before = split_leaves(build, first[largest], count[largest]);
        for (int i = children; i > largest; i--) {
            first[i] = first[i - 1];
            count[i] = count[i - 1];
        }
        first[largest + 1] += before;
        count[largest + 1] -= before;
        count[largest] = before;
    }
    node->used = (1U << children) - 1;
    for (int i = 0; i < children; i++) {
        if (count[i] == 1) {
            node->leaves |= 1U << i;
            node->child[i] = first[i];
        } else {
            node->child[i] = (uint32_t)atomic_fetch_add(&build->node_count, 1);
            build->nodes[node->child[i]] = (box_node){.first = first[i], .count = count[i]};
        }
    }
}

size_t hierarchy_build(job_pool *pool, sort_item *items, size_t item_count, size_t leaf_size,
                       box_node *nodes) {
    builder build = {items, item_count, leaf_size, nodes, 0, 1};
    nodes[0] = (box_node){.count = (uint32_t)divide_up(item_count, leaf_size)};
    while (build.level_start < build.node_count) {
        size_t level_end = build.node_count;
        job_pool_run(pool, level_end - build.level_start, build_node, &build);
        build.level_start = level_end;
    }
    return build.node_count;
}

static box node_box(const box_node *node) {
    box bounds = EMPTY_BOX;
    for (int i = 0; node->used >> i; i++) {
        box_add_point(&bounds, (float[]){node->low[0][i], node->low[1][i], node->low[2][i]});
        box_add_point(&bounds, (float[]){node->high[0][i], node->high[1][i], node->high[2][i]});
    }
    return bounds;
}

box hierarchy_fit(box_node *nodes, size_t node_count, const box *leaf_boxes) {
    for (size_t index = node_count; index-- > 0;) {
        box_node *node = &nodes[index];
        for (int i = 0; node->used >> i; i++) {
            uint32_t child = node->child[i];
            box bounds = node->leaves >> i & 1 ? leaf_boxes[child] : node_box(&nodes[child]);
            for (int axis = 0; axis < 3; axis++) {
                node->low[axis][i] = bounds.low[axis];
                node->high[axis][i] = bounds.high[axis];
            }
        }
    }
    return node_box(nodes);
}
