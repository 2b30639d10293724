// Each measure adds its figures for one workload to a row of the report.
#ifndef SCAPHE_BENCH_MEASURES_H
#define SCAPHE_BENCH_MEASURES_H

#include "common/report.h"
#include "views.h"

typedef struct measure {
    void (*take)(const bench *self, const workload *work, json_t *row);
    const column *columns;
} measure;

extern const measure against_embree, scaphe_alone, thread_scaling, scratch_memory, mask_check,
    sun_study;

#endif
