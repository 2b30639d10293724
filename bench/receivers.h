// The points that both sides are asked about.
#ifndef SCAPHE_BENCH_RECEIVERS_H
#define SCAPHE_BENCH_RECEIVERS_H

#include "common/view_table.h"
#include "embree_scene.h"

typedef struct receiver {
    float position[3];
    float lifted[3]; // Embree's copy, just off the surface
    uint32_t pixel;  // counted along rows, from the top
} receiver;

// The seen points that face the light.
typedef struct receiver_list {
    receiver *items;
    size_t count;
    int width;
    bool *covered; // per pixel: whether it shows a surface at all
} receiver_list;

receiver_list receivers_seen(const bench *self, const embree_scene *scene, const camera *from,
                             const scaphe_light *light, receiver_order order);
void receivers_free(receiver_list *list);

bool receivers_share_tile(const receiver_list *list, size_t first, size_t second);

// Packed floats, which the caller frees.
scaphe_points receiver_positions(const receiver_list *list);

// A point of a triangle, with Embree's copy lifted along a unit normal.
receiver receiver_on(const vec3d corners[3], vec3d position, vec3d normal);

#endif
