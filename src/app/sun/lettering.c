#include "app/sun/lettering.h"

#include "render/label.h"

#include <math.h>

#define CAPITAL_HEIGHT 0.62 // of the line's

void lettering_open(lettering *letters) {
    scaphe_error ignored;
    letters->has_font = !input_open(&letters->file, LEGEND_FONT, &ignored) &&
                        stbtt_InitFont(&letters->font, (const uint8_t *)letters->file.begin, 0);
}

void lettering_close(lettering *letters) {
    input_close(&letters->file);
}

void blend_pixel(picture *image, int x, int y, const uint8_t colour[3], double share) {
    if (x >= 0 && x < image->width && y >= 0 && y < image->height) {
        uint8_t *pixel = picture_pixel(image, x, y);
        for (int i = 0; i < 3; i++) {
            pixel[i] = (uint8_t)lround(pixel[i] + share * (colour[i] - pixel[i]));
        }
    }
}

static int label_scale(int size) {
    return size < 2 * LABEL_HEIGHT ? 1 : size / LABEL_HEIGHT;
}

// From the first character's start to the second's.
static float advance(const stbtt_fontinfo *font, float scale, const char *pair) {
    int units = 0;
    stbtt_GetCodepointHMetrics(font, pair[0], &units, NULL);
    return scale * (float)(units + stbtt_GetCodepointKernAdvance(font, pair[0], pair[1]));
}

void draw_text(picture *image, const lettering *letters, int x, int y, int size,
               const uint8_t colour[3], const char *text) {
    if (!letters->has_font) {
        draw_label(image, x, y - 7 * label_scale(size) / 2, label_scale(size), colour, text);
        return;
    }
    float scale = stbtt_ScaleForPixelHeight(&letters->font, (float)size), pen = (float)x;
    int baseline = y + (int)lround(CAPITAL_HEIGHT * size / 2);
    for (; *text; text++) {
        int width, height, left, top;
        uint8_t *glyph =
            stbtt_GetCodepointBitmapSubpixel(&letters->font, scale, scale, pen - floorf(pen), 0,
                                             *text, &width, &height, &left, &top);
        for (int i = 0; glyph && i < width * height; i++) {
            blend_pixel(image, (int)pen + left + i % width, baseline + top + i / width, colour,
                        glyph[i] / 255.0);
        }
        stbtt_FreeBitmap(glyph, NULL);
        pen += advance(&letters->font, scale, text);
    }
}

int text_width(const lettering *letters, int size, const char *text) {
    if (!letters->has_font) {
        return label_width(label_scale(size), text);
    }
    float scale = stbtt_ScaleForPixelHeight(&letters->font, (float)size), width = 0;
    for (; *text; text++) {
        width += advance(&letters->font, scale, text);
    }
    return (int)lroundf(width);
}
