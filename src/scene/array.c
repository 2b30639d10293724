#include "scene/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// Filling fresh memory in 4 KiB pages takes longer than parsing what goes into it.
static void *prefer_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t huge_page = (size_t)2 << 20;
    size_t skipped = -(uintptr_t)memory % huge_page;
    if (memory && size >= skipped + huge_page) {
        madvise((char *)memory + skipped, (size - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
    }
#else
    (void)size;
#endif
    return memory;
}

void *allocate(size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size)) {
        return NULL;
    }
    return prefer_huge_pages(malloc(size ? size : 1), size);
}

void *allocate_zeroed(size_t count, size_t item_size) {
    return prefer_huge_pages(calloc(count ? count : 1, item_size), count * item_size);
}

void *allocate_copy(const void *items, size_t count, size_t item_size) {
    void *copy = allocate(count, item_size);
    return copy && count ? memcpy(copy, items, count * item_size) : copy;
}

bool array_reserve(array *list, size_t capacity, size_t item_size) {
    size_t size;
    if (capacity <= list->capacity) {
        return true;
    }
    if (__builtin_mul_overflow(capacity, item_size, &size)) {
        return false;
    }
    void *items = list->items ? realloc(list->items, size) : allocate(capacity, item_size);
    if (items) {
        list->items = items;
        list->capacity = capacity;
    }
    return items != NULL;
}

bool array_pad(array *list, size_t count, size_t item_size) {
    if (list->count >= count) {
        return true;
    }
    size_t missing = count - list->count;
    void *items = array_push(list, missing, item_size);
    if (items) {
        memset(items, 0, missing * item_size);
    }
    return items != NULL;
}
