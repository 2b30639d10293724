#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

static void *default_allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void default_release(void *user, void *memory) {
    (void)user;
    free(memory);
}

scaphe_allocator allocator_or_default(scaphe_allocator allocator) {
    return allocator.allocate ? allocator
                              : (scaphe_allocator){default_allocate, default_release, NULL};
}

// The byte before the aligned memory says how far back the allocation starts.
void *memory_allocate(const scaphe_allocator *allocator, size_t count, size_t size) {
    if (size && count > (SIZE_MAX / 2) / size) {
        return NULL;
    }
    unsigned char *start = allocator->allocate(allocator->user, count * size + CACHE_LINE);
    if (!start) {
        return NULL;
    }
    size_t offset = CACHE_LINE - (uintptr_t)start % CACHE_LINE;
    start[offset - 1] = (unsigned char)offset;
    return start + offset;
}

void memory_release(const scaphe_allocator *allocator, void *memory) {
    if (memory) {
        unsigned char *aligned = memory;
        allocator->release(allocator->user, aligned - aligned[-1]);
    }
}

bool buffer_grow(const scaphe_allocator *allocator, buffer *memory, size_t count, size_t size) {
    if (count <= memory->size / size) {
        return true;
    }
    void *larger = memory_allocate(allocator, count, size);
    if (!larger) {
        return false;
    }
    if (memory->data) {
        memcpy(larger, memory->data, memory->size);
    }
    memory_release(allocator, memory->data);
    *memory = (buffer){larger, count * size};
    return true;
}

bool buffer_reserve(const scaphe_allocator *allocator, buffer *memory, size_t count, size_t size) {
    if (count > memory->size / size) {
        memory_release(allocator, memory->data);
        *memory = (buffer){0};
    }
    return buffer_grow(allocator, memory, count, size);
}
