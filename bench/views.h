// What to measure: a scene, a camera and a light.
#ifndef SCAPHE_BENCH_VIEWS_H
#define SCAPHE_BENCH_VIEWS_H

#include "app/values.h"
#include "receivers.h"
#include "scene/scene.h"

enum { MAX_VIEWS = 256, MAX_MODELS = 16 };

typedef struct view {
    char name[64];
    char *models[MAX_MODELS];
    size_t model_count;
    void (*generate)(caster_list *casters, size_t size); // in place of models
    size_t size;
    camera from;
    scaphe_light light;
    receiver_order order;
} view;

typedef struct view_list {
    view items[MAX_VIEWS];
    size_t count;
} view_list;

// Relative model paths start from `model_folder`, or from the table's folder if that is NULL.
void views_read(const char *table_path, const char *model_folder, view_list *views);
void views_free(view_list *views);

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
