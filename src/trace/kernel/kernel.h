// Compiled once for each instruction set. The passes are headers so that all of each is inlined
// and none of its names is seen twice.
#include "trace/kernel/batch_block.h"
#include "trace/kernel/batch_sky.h"
#include "trace/kernel/deal_receivers.h"
#include "trace/kernel/deal_triangles.h"
#include "trace/kernel/trace_slab.h"

// The passes take turns with the same memory.
static size_t worker_size(const trace_job *job) {
    carver receivers = {0}, triangles = {0}, slabs = {0};
    carve_receiver_dealer(job, &receivers);
    carve_triangle_dealer(job, &triangles);
    carve_slab_worker(job, &slabs);
    return max_size(max_size(receivers.used, triangles.used), slabs.used);
}

const trace_kernel KERNEL_NAME = {worker_size, deal_receivers, deal_triangles, trace_slab,
                                  block_size,  trace_block,    trace_skies};
