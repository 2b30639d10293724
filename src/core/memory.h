// Memory through the host's allocator, aligned to cache lines.
#ifndef SCAPHE_CORE_MEMORY_H
#define SCAPHE_CORE_MEMORY_H

#include <scaphe/scaphe.h>

enum { CACHE_LINE = 64 };

// Memory that keeps its peak size, so that a warm frame allocates nothing. Zero is an empty one.
typedef struct buffer {
    void *data;
    size_t size;
} buffer;

// malloc and free, unless the host has its own.
scaphe_allocator allocator_or_default(scaphe_allocator allocator);

// NULL if there is no memory, or if the size overflows. The memory is not cleared.
void *memory_allocate(const scaphe_allocator *allocator, size_t count, size_t size);
void memory_release(const scaphe_allocator *allocator, void *memory);

// Makes room for `count` elements and keeps the contents. A failure changes nothing.
bool buffer_grow(const scaphe_allocator *allocator, buffer *memory, size_t count, size_t size);

// The same for scratch, whose contents may be lost.
bool buffer_reserve(const scaphe_allocator *allocator, buffer *memory, size_t count, size_t size);

// Cuts one allocation into arrays. Run the same code twice: with no base to learn the size, and
// then with the memory.
typedef struct carver {
    char *base;
    size_t used;
} carver;

static inline void *carve(carver *from, size_t count, size_t size) {
    void *array = from->base ? from->base + from->used : NULL;
    from->used += (count * size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return array;
}

#endif
