// What a study found, and the files that hold it. Failures to write show in the stream's error
// flag.
#ifndef SCAPHE_APP_SUN_RESULTS_H
#define SCAPHE_APP_SUN_RESULTS_H

#include "app/sun/grid.h"

#include <stdio.h>

typedef struct study_results {
    scaphe_receivers receivers;
    const sensor_grid *grid; // NULL if the sensors are the user's points
    double *values;          // one per sensor
    const char *column;      // what files call the values
    double low, high;        // the values at the two ends of the colour scale
} study_results;

vec3d point_at(const scaphe_points *points, size_t index);

// Where the value lies on the colour scale, from 0 to 1.
double share_of_scale(const study_results *results, double value);

// From a dark blue, through red, to a pale yellow. Lightness rises all the way, so that the scale
// also reads in grey and to the colour-blind.
void heat_colour(double share, uint8_t srgb[3]);

void write_results_csv(FILE *stream, const study_results *results);

// A mesh of the grid's cells, or a cloud of the user's points.
void write_results_ply(FILE *stream, const study_results *results);

#endif
