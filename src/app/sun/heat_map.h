#ifndef SCAPHE_APP_SUN_HEAT_MAP_H
#define SCAPHE_APP_SUN_HEAT_MAP_H

#include "app/stage.h"
#include "app/sun/legend.h"
#include "app/sun/results.h"

typedef struct heat_map {
    const surroundings *world;
    const loaded_scene *model, *context;
    const study_results *results;
    legend key;         // the caller gives its words
    render_frame frame; // all but the legend
    int legend_rows;
} heat_map;

// With the legend.
picture_size heat_map_size(const camera_choice *choice);

// Sets the frame. This needs the sensors, but not yet their values.
scaphe_status aim_heat_map(heat_map *map, const camera_choice *choice, scaphe_error *error);

// The grid's cells or the user's points in the scale's colours, and all else in grey, over a
// legend. An OpenGL context must be current.
scaphe_status draw_heat_map(heat_map *map, picture *image, scaphe_error *error);

#endif
