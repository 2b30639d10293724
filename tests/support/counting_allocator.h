// An allocator hook that keeps counts, and can refuse one request.
#ifndef SCAPHE_SUPPORT_COUNTING_ALLOCATOR_H
#define SCAPHE_SUPPORT_COUNTING_ALLOCATOR_H

#include <scaphe/scaphe.h>

typedef struct allocation_counts {
    size_t calls; // to allocate, refused ones included
    size_t live_blocks, live_bytes, peak_bytes;
    size_t failing_call; // counted from 1; 0 means that none fails
} allocation_counts;

// Its memory is aligned for any standard type and no more, and starts as junk.
scaphe_allocator counting_allocator(allocation_counts *counts);

#endif
