// Arrays that grow, and memory for arrays that are large.
#ifndef SCAPHE_SCENE_ARRAY_H
#define SCAPHE_SCENE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

// A zeroed array is empty. Free `items` when done.
typedef struct array {
    void *items;
    size_t count, capacity;
} array;

bool array_reserve(array *list, size_t capacity, size_t item_size);

// Returns the first of `count` new, unset items, or NULL if memory runs out.
static inline void *array_push(array *list, size_t count, size_t item_size) {
    if (list->count + count > list->capacity &&
        !array_reserve(list, 2 * list->capacity + count, item_size)) {
        return NULL;
    }
    list->count += count;
    return (char *)list->items + (list->count - count) * item_size;
}

// Leaves the array empty; the caller owns its items.
static inline void *array_take(array *list) {
    void *items = list->items;
    *list = (array){0};
    return items;
}

// Pushes zeroed items until there are `count`.
bool array_pad(array *list, size_t count, size_t item_size);

// Like malloc and calloc, but NULL always means failure, and large blocks cost fewer page faults.
void *allocate(size_t count, size_t item_size);
void *allocate_zeroed(size_t count, size_t item_size);
void *allocate_copy(const void *items, size_t count, size_t item_size);

#endif
