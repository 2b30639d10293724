#include "scene/weld.h"

#include "scene/array.h"

#include <stdlib.h>
#include <string.h>

enum { PREFETCH_DISTANCE = 16 };

static uint32_t hash_position(const double position[3]) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        double value = position[axis] + 0.0; // turns -0 into 0
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ bits ^ bits >> 32) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29;
    }
    return (uint32_t)(hash * 0x9E3779B97F4A7C15U >> 32);
}

uint32_t *weld_positions(const double *positions, size_t count) {
    // A slot holds 1 + an index, under as many bits of the hash as there is room for.
    uint32_t index_mask = 1;
    while (index_mask < count) {
        index_mask = 2 * index_mask + 1;
    }
    size_t slot_count = 2 * count + 1;
    uint32_t *slots = allocate_zeroed(slot_count, sizeof *slots);
    uint32_t *firsts = slots ? allocate(count, sizeof *firsts) : NULL;
    for (size_t i = 0; firsts && i < count; i++) {
        firsts[i] = hash_position(positions + 3 * i);
    }
    for (size_t i = 0; firsts && i < count; i++) {
        if (i + PREFETCH_DISTANCE < count) {
            __builtin_prefetch(slots +
                               ((uint64_t)firsts[i + PREFETCH_DISTANCE] * slot_count >> 32));
        }
        const double *position = positions + 3 * i;
        size_t at = (uint64_t)firsts[i] * slot_count >> 32;
        uint32_t tag = firsts[i] * (index_mask + 1);
        for (; slots[at]; at = at + 1 < slot_count ? at + 1 : 0) {
            const double *other = positions + 3 * (size_t)((slots[at] & index_mask) - 1);
            if ((slots[at] & ~index_mask) == tag && other[0] == position[0] &&
                other[1] == position[1] && other[2] == position[2]) {
                break;
            }
        }
        slots[at] = slots[at] ? slots[at] : tag | (uint32_t)(i + 1);
        firsts[i] = (slots[at] & index_mask) - 1;
    }
    free(slots);
    return firsts;
}
