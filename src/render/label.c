#include "render/label.h"

#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_easy_font.h>

enum { MAX_QUADS_PER_CHARACTER = 32 };

typedef struct font_vertex {
    float x, y, z;
    uint8_t colour[4];
} font_vertex;

static int clamp_to(int value, int most) {
    return value < 0 ? 0 : value > most ? most : value;
}

void fill_box(picture *image, int x, int y, int width, int height, const uint8_t *colour) {
    int right = clamp_to(x + width, image->width);
    int bottom = clamp_to(y + height, image->height);
    for (int row = clamp_to(y, image->height); row < bottom; row++) {
        for (int column = clamp_to(x, image->width); column < right; column++) {
            memcpy(picture_pixel(image, column, row), colour, (size_t)image->channels);
        }
    }
}

// The font has no table entry for anything else.
static char within_font(char character) {
    return (char)(character >= ' ' && character <= '~' ? character : '?');
}

void draw_label(picture *image, int x, int y, int scale, const uint8_t *colour, const char *text) {
    for (; *text; text++) {
        char character[] = {within_font(*text), '\0'};
        font_vertex quads[MAX_QUADS_PER_CHARACTER][4];
        int count = stb_easy_font_print(0, 0, character, NULL, quads, sizeof quads);
        for (int i = 0; i < count; i++) {
            const font_vertex *low = &quads[i][0];
            const font_vertex *high = &quads[i][2];
            fill_box(image, x + (int)low->x * scale, y + (int)low->y * scale,
                     (int)(high->x - low->x) * scale, (int)(high->y - low->y) * scale, colour);
        }
        x += stb_easy_font_width(character) * scale;
    }
}

int label_width(int scale, const char *text) {
    int width = 0;
    for (; *text; text++) {
        width += stb_easy_font_width((char[]){within_font(*text), '\0'});
    }
    return width * scale;
}
