// Splitting boxes or points at a rank, without sorting them.
#ifndef SCAPHE_CORE_SELECT_H
#define SCAPHE_CORE_SELECT_H

#include <stddef.h>
#include <stdint.h>

enum { KEY_SIZE = 3, KEY_COUNT };

typedef struct sort_item {
    float key[KEY_COUNT]; // its centre, then its size; all finite
    float half_extent[3];
    uint32_t id;
} sort_item;

// Moves the item of that rank to items[rank], with none greater before it and none less after.
void select_rank(sort_item *items, size_t count, int key, size_t rank);

// Orders points so that each run of `run` is compact, and each run of `run` such runs, and so on.
void order_in_runs(sort_item *items, size_t count, size_t run);

#endif
