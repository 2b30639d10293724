#include "support/counting_allocator.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = _Alignof(max_align_t) };

static void *allocate(void *user, size_t size) {
    allocation_counts *counts = user;
    if (++counts->calls == counts->failing_call) {
        return NULL;
    }
    char *header = malloc(HEADER_SIZE + size);
    if (!header) {
        return NULL;
    }
    memcpy(header, &size, sizeof size);
    counts->live_blocks++;
    counts->live_bytes += size;
    if (counts->live_bytes > counts->peak_bytes) {
        counts->peak_bytes = counts->live_bytes;
    }
    return memset(header + HEADER_SIZE, 0xff, size);
}

static void release(void *user, void *memory) {
    allocation_counts *counts = user;
    if (memory) {
        char *header = (char *)memory - HEADER_SIZE;
        size_t size = 0;
        memcpy(&size, header, sizeof size);
        counts->live_blocks--;
        counts->live_bytes -= size;
        free(header);
    }
}

scaphe_allocator counting_allocator(allocation_counts *counts) {
    return (scaphe_allocator){allocate, release, counts};
}
