// Pixels in main memory.
#ifndef SCAPHE_RENDER_PICTURE_H
#define SCAPHE_RENDER_PICTURE_H

#include "core/error.h"

#include <stdlib.h>

// A byte per channel, rows from the top. The owner frees `pixels` with free().
typedef struct picture {
    uint8_t *pixels;
    int width, height;
    int channels; // 1 grey, 2 grey and alpha, 3 sRGB, 4 sRGB and straight alpha
} picture;

static inline scaphe_status picture_create(int width, int height, int channels, picture *image,
                                           scaphe_error *error) {
    *image = (picture){calloc((size_t)width * height, channels), width, height, channels};
    if (!image->pixels) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for a %dx%d picture", width,
                       height);
    }
    return SCAPHE_OK;
}

static inline uint8_t *picture_pixel(const picture *image, int x, int y) {
    return image->pixels + ((size_t)y * image->width + x) * image->channels;
}

#endif
