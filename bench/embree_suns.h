// Embree's side of a sun study: a ray for each sensor and each sun that it faces.
#ifndef SCAPHE_BENCH_EMBREE_SUNS_H
#define SCAPHE_BENCH_EMBREE_SUNS_H

#include "embree_scene.h"

// A coordinate at a time. Neighbours in the list should be neighbours in space.
typedef struct vector_columns {
    float *axes[3];
    size_t count;
} vector_columns;

typedef struct embree_study {
    const bench *self;
    const embree_scene *scene;
    vector_columns origins, normals, suns;
    float *sums; // out, per sensor: how many suns reach it

    // A packet holds neighbouring sensors under one sun, or neighbouring suns over one sensor.
    // Rays that face away are left out before it is filled.
    bool packets_of_suns;
    int packet_width; // 1 for single rays
    bool coherent;

    size_t task_step; // above 1, only a sample of the work is done
} embree_study;

// `job` is an embree_study.
void embree_study_run(void *job);

#endif
