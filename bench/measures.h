// Each measure adds its figures for one workload to a row of the report.
#ifndef SCAPHE_BENCH_MEASURES_H
#define SCAPHE_BENCH_MEASURES_H

#include "views.h"

#include <jansson.h>

typedef struct column {
    const char *key;   // in the JSON; NULL ends a list
    const char *title; // in the table
    int decimals;
    bool is_ratio; // the table ends with its geometric mean and its least value
} column;

typedef struct measure {
    void (*take)(const bench *self, const workload *work, json_t *row);
    const column *columns;
} measure;

extern const measure against_embree, scaphe_alone, thread_scaling, scratch_memory, mask_check,
    sun_study;

static inline void put_count(json_t *row, const char *key, size_t count) {
    json_object_set_new(row, key, json_integer((json_int_t)count));
}

static inline void put_number(json_t *row, const char *key, double number) {
    json_object_set_new(row, key, json_real(number));
}

#endif
