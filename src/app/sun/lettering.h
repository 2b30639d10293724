// Smooth text for a picture that may be published. Without its font file, it is the pixel font.
#ifndef SCAPHE_APP_SUN_LETTERING_H
#define SCAPHE_APP_SUN_LETTERING_H

#include "render/picture.h"
#include "scene/input.h"

#include <stb/stb_truetype.h>

typedef struct lettering {
    input file;
    stbtt_fontinfo font;
    bool has_font;
} lettering;

void lettering_open(lettering *letters);
void lettering_close(lettering *letters);

// One line of ASCII, `size` pixels high, whose capitals have their middle at the height `y`.
void draw_text(picture *image, const lettering *letters, int x, int y, int size,
               const uint8_t colour[3], const char *text);
int text_width(const lettering *letters, int size, const char *text);

// Covers a share of a pixel with a colour. A pixel outside the picture is left out.
void blend_pixel(picture *image, int x, int y, const uint8_t colour[3], double share);

#endif
