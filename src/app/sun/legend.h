// The strip under a heat map: a title, the colour scale and a north arrow.
#ifndef SCAPHE_APP_SUN_LEGEND_H
#define SCAPHE_APP_SUN_LEGEND_H

#include "render/picture.h"

typedef struct legend {
    char title[64];
    char notes[2][160];
    double low, high; // of the colour scale
    double north[2];  // in the picture: to the right and downwards; of any length
} legend;

// How much of a picture of this size the strip takes.
int legend_height(int width, int height);

// Draws over the bottom of an sRGB picture.
void draw_legend(picture *image, const legend *key);

#endif
