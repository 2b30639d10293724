// One run of `scaphe sun`, from its settings to its files.
#ifndef SCAPHE_APP_SUN_STUDY_H
#define SCAPHE_APP_SUN_STUDY_H

#include "app/place_options.h"
#include "app/stage.h"
#include "app/sun/sides.h"
#include "app/sun/sky.h"

typedef enum output_kind {
    OUTPUT_CSV,
    OUTPUT_NPY,
    OUTPUT_PLY,
    OUTPUT_PNG,
    OUTPUT_FRACTIONS, // the only one that does not hold the sensors' totals
    OUTPUT_KIND_COUNT,
} output_kind;

enum { MAX_CONTEXT_MODELS = 1024 };

typedef struct context_list {
    const char *paths[MAX_CONTEXT_MODELS];
    size_t count;
} context_list;

// What was not given is zero.
typedef struct sun_settings {
    const char *outputs[OUTPUT_KIND_COUNT];
    bool cosine;
    double scale_top;

    place_options place;
    scaphe_up up;
    written_time from, to;
    double step;
    const char *directions;

    const char *points;
    optional_number rounded_to;
    double spacing;
    side_choice side;
    context_list context;

    camera_choice camera;
} sun_settings;

// Fills in the site, the period, its zone and its number of steps.
scaphe_status resolve_period(const sun_settings *settings, sun_list *suns, scaphe_error *error);

scaphe_status run_sun_study(const sun_settings *settings, path_list models, scaphe_error *error);

#endif
