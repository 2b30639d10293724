// Cuts the light's view into regions with about as many receivers in each, from a small sample.
// Where the cuts fall changes speed, never an answer.
#ifndef SCAPHE_TRACE_REGIONS_H
#define SCAPHE_TRACE_REGIONS_H

#include "core/select.h"
#include "trace/light.h"
#include "trace/simd/quad.h"

enum { MAX_REGIONS = 128, SAMPLES_PER_REGION = 8 };

// A k-d tree per face, rooted at the face's index. A leaf leads to itself.
typedef struct region_node {
    float cut;
    uint8_t axis;
    uint8_t lesser; // the child for what is not above the cut; the other child is next to it
    uint8_t region; // of a leaf
} region_node;

typedef struct region_map {
    region_node nodes[2 * MAX_REGIONS];
    int node_count, depth, region_count;
    float widest_share; // of its region, for a packet
    uint8_t face[MAX_REGIONS];
    float widest_packet[MAX_REGIONS]; // the largest width plus height that is worth keeping whole
    quad limits[MAX_REGIONS]; // -low u, -low v, high u and high v, which its packets stay within
} region_map;

// `samples` is scratch for SAMPLES_PER_REGION times `wanted`, which is at most MAX_REGIONS.
void region_map_build(region_map *map, const local_light *light, const scaphe_points *positions,
                      const double origin[3], size_t wanted, size_t triangle_count,
                      sort_item *samples);

// Takes each point from the node given, its face, to its region.
void region_map_find(const region_map *map, const float (*points)[2], uint8_t *places,
                     size_t count);

static inline uint8_t region_child(const region_map *map, uint8_t index, const float point[2]) {
    const region_node *node = &map->nodes[index];
    return node->lesser + (point[node->axis] > node->cut);
}

static inline int region_of(const region_map *map, int face, const float point[2]) {
    uint8_t node = (uint8_t)face;
    for (int level = 0; level < map->depth; level++) {
        node = region_child(map, node, point);
    }
    return map->nodes[node].region;
}

#endif
