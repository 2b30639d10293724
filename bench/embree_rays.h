// Embree's side of one frame: a shadow ray for each receiver.
#ifndef SCAPHE_BENCH_EMBREE_RAYS_H
#define SCAPHE_BENCH_EMBREE_RAYS_H

#include "receivers.h"

// Receivers in the layout that Embree likes: 16 to a block, a coordinate at a time.
typedef struct ray_blocks {
    float (*origins)[3][16];
    uint8_t *lane_counts;
    uint8_t (*blocked)[16]; // the answers
    size_t count;
} ray_blocks;

// With `by_tile`, a block holds the receivers of one 4x4 tile. Otherwise every block is filled.
ray_blocks ray_blocks_create(const receiver_list *receivers, bool by_tile);
void ray_blocks_free(ray_blocks *blocks);

// Copies the answers out, one scaphe_shadow per receiver.
void ray_blocks_read(const ray_blocks *blocks, uint8_t *shadows);

typedef struct embree_frame {
    const bench *self;
    const embree_scene *scene;
    const scaphe_light *light;
    const ray_blocks *blocks;
    int packet_width; // 1 for single rays
    bool coherent;
} embree_frame;

void embree_trace(const embree_frame *frame);

#endif
