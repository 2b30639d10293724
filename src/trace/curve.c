#include "trace/curve.h"

#include "core/numbers.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

// A cell with more points than this is sorted again on a grid of its own.
enum { CROWD = 24, MAX_DEPTH = 6 };

void curve_table_fill(curve_table *table) {
    table->place[0] = 0;
    for (int side = 1; side < CURVE_SIDE; side *= 2) {
        // The curve so far, from (0, 0) to (side - 1, 0), is copied to each quarter of the next.
        curve_table old = *table;
        int quarter = side * side;
        for (int i = 0; i < quarter; i++) {
            int x = i % side, y = i / side, place = old.place[y * CURVE_SIDE + x];
            table->place[x * CURVE_SIDE + y] = (uint16_t)place;
            table->place[(y + side) * CURVE_SIDE + x] = (uint16_t)(place + quarter);
            table->place[(y + side) * CURVE_SIDE + x + side] = (uint16_t)(place + 2 * quarter);
            table->place[(side - 1 - x) * CURVE_SIDE + 2 * side - 1 - y] =
                (uint16_t)(place + 3 * quarter);
        }
    }
}

// Leaves each entry with its cell in the upper half, or returns false if the points are as one. Not
// inlined, so that its counts are off the stack before a crowd is sorted again.
__attribute__((noinline)) static bool sort_by_cell(const curve_table *table,
                                                   const float (*points)[2], size_t count,
                                                   uint32_t *restrict order,
                                                   uint32_t *restrict spare) {
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = min_float(low[axis], points[order[i] & 0xffff][axis]);
            high[axis] = max_float(high[axis], points[order[i] & 0xffff][axis]);
        }
    }
    float extent = max_float(high[0] - low[0], high[1] - low[1]);
    if (!(extent > 0x1p-100F)) {
        return false;
    }
    float scale = (CURVE_SIDE - 0.01F) / extent;
    int shift = 0;
    while ((size_t)(CURVE_SIDE * CURVE_SIDE >> (shift + 1)) >= count) {
        shift++;
    }
    uint32_t starts[CURVE_SIDE * CURVE_SIDE];
    size_t cell_count = CURVE_SIDE * CURVE_SIDE >> shift;
    memset(starts, 0, cell_count * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = order[i] & 0xffff;
        int x = (int)((points[index][0] - low[0]) * scale);
        int y = (int)((points[index][1] - low[1]) * scale);
        uint32_t cell = (uint32_t)table->place[y * CURVE_SIDE + x] >> shift;
        starts[cell]++;
        spare[i] = cell << 16 | index;
    }
    for (uint32_t cell = 0, total = 0; cell < cell_count; cell++) {
        uint32_t in_cell = starts[cell];
        starts[cell] = total;
        total += in_cell;
    }
    for (size_t i = 0; i < count; i++) {
        order[starts[spare[i] >> 16]++] = spare[i];
    }
    return true;
}

static void sort_range(const curve_table *table, const float (*points)[2], size_t count,
                       uint32_t *order, uint32_t *spare, int depth) {
    if (!sort_by_cell(table, points, count, order, spare)) {
        return;
    }
    for (size_t i = 0; depth < MAX_DEPTH && i + CROWD < count; i++) {
        if (order[i] >> 16 == order[i + CROWD] >> 16) {
            size_t end = i + CROWD;
            while (end < count && order[end] >> 16 == order[i] >> 16) {
                end++;
            }
            sort_range(table, points, end - i, order + i, spare, depth + 1);
            i = end - 1;
        }
    }
}

void curve_sort(const curve_table *table, const float (*points)[2], size_t count, uint32_t *order,
                uint32_t *spare) {
    for (size_t i = 0; i < count; i++) {
        order[i] = (uint32_t)i;
    }
    if (count > 16) {
        sort_range(table, points, count, order, spare, 0);
    }
    for (size_t i = 0; i < count; i++) {
        order[i] &= 0xffff;
    }
}
