// Sorting a round's suns into patches of sky.
#ifndef SCAPHE_TRACE_BATCH_SKY_H
#define SCAPHE_TRACE_BATCH_SKY_H

#include "trace/batch/job.h"

typedef struct sky_memory {
    sky_patch *patches;
    sun_packet *packets;
    sun_weights *weights;
    sort_item *items;
} sky_memory;

sky_memory carve_sky(size_t sun_count, carver *from);

// Sets the job's patches. Lights of other kinds are left out.
void sky_build(batch_job *job, sky_memory memory);

#endif
