// Ordering points along a Hilbert curve, so that each run of them is compact.
#ifndef SCAPHE_TRACE_CURVE_H
#define SCAPHE_TRACE_CURVE_H

#include <stddef.h>
#include <stdint.h>

enum { CURVE_BITS = 6, CURVE_SIDE = 1 << CURVE_BITS, CURVE_MAX_POINTS = 65536 };

typedef struct curve_table {
    uint16_t place[CURVE_SIDE * CURVE_SIDE];
} curve_table;

void curve_table_fill(curve_table *table);

// Writes the points' indices to `order`. It and `spare` have room for `count`.
void curve_sort(const curve_table *table, const float (*points)[2], size_t count, uint32_t *order,
                uint32_t *spare);

#endif
