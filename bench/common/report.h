// The table on standard output. Rows are JSON objects; a figure that a row lacks prints as a dash.
#ifndef SCAPHE_BENCH_COMMON_REPORT_H
#define SCAPHE_BENCH_COMMON_REPORT_H

#include <scaphe/scaphe.h>

#include <jansson.h>

typedef struct column {
    const char *key;   // in the JSON; NULL ends a list
    const char *title; // in the table
    int decimals;
    bool is_ratio; // the table ends with its geometric mean and its least value
} column;

static inline void put_count(json_t *row, const char *key, size_t count) {
    json_object_set_new(row, key, json_integer((json_int_t)count));
}

// NaN leaves the figure out.
static inline void put_number(json_t *row, const char *key, double number) {
    json_object_set_new(row, key, json_real(number));
}

// A row that has only its name.
json_t *report_start_row(const char *name);

void report_heading(const column *columns);
void report_row(const json_t *row, const column *columns);

// The geometric mean and the worst of each ratio.
void report_summary(const json_t *rows, const column *columns);

// Writes the rows as JSON, unless the path is NULL, and releases them. Fails if one has "failed".
scaphe_status report_finish(json_t *rows, const char *json_path, scaphe_error *error);

#endif
