// Text and boxes on pictures in main memory. What falls outside the picture is left out.
#ifndef SCAPHE_RENDER_LABEL_H
#define SCAPHE_RENDER_LABEL_H

#include "render/picture.h"

// Of a line of text at scale 1, in pixels.
enum { LABEL_HEIGHT = 12 };

// `colour` has as many channels as the picture.
void fill_box(picture *image, int x, int y, int width, int height, const uint8_t *colour);

// One line of ASCII, whose top left corner is at (x, y). Other characters become '?'.
void draw_label(picture *image, int x, int y, int scale, const uint8_t *colour, const char *text);
int label_width(int scale, const char *text);

#endif
