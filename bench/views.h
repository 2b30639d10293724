// Views, generated or loaded for the CPU tracer and Embree.
#ifndef SCAPHE_BENCH_VIEWS_H
#define SCAPHE_BENCH_VIEWS_H

#include "app/values.h"
#include "receivers.h"
#include "scene/scene.h"

// Generated scenes, for a run with no table.
void views_add_generated(view_list *views);

// Generated scenes that vary one thing at a time.
void views_add_shapes(view_list *views);

typedef struct workload_options {
    bool cutouts;
    optional_number time; // if given, the pose; then only what the animation moves is renewed
} workload_options;

// A view, loaded.
typedef struct workload {
    const view *source;
    loaded_scene models;
    caster_list casters;
} workload;

void workload_load(const bench *self, const view *source, const workload_options *options,
                   workload *work);
void workload_free(workload *work);

// Fails if there are none.
receiver_list workload_receivers(const bench *self, const workload *work);

#endif
