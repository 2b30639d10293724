// From GL, whose rows start at the bottom, to pictures. A strip at a time stays in the cache.
#include "render/state.h"

#include <string.h>

enum { STRIP_PIXELS = 1 << 16 };

typedef struct pixel_source {
    GLenum format, type;
    size_t size;
    void (*copy_row)(const void *from, uint8_t *restrict to, size_t width);
} pixel_source;

// Each pixel but the last is copied whole, and the next then covers its alpha.
static void copy_colour(const void *from, uint8_t *restrict to, size_t width) {
    const uint8_t *bytes = from;
    for (size_t x = 0; x + 1 < width; x++) {
        memcpy(to + 3 * x, bytes + 4 * x, 4);
    }
    memcpy(to + 3 * (width - 1), bytes + 4 * (width - 1), 3);
}

static void divide_by_alpha(const void *from, uint8_t *restrict to, size_t width) {
    const uint8_t *bytes = from;
    for (size_t i = 0; i < 4 * width; i++) {
        unsigned alpha = bytes[i | 3];
        bool plain = alpha == 0 || alpha == 255 || i % 4 == 3;
        unsigned straight = plain ? bytes[i] : (bytes[i] * 255 + alpha / 2) / alpha;
        to[i] = (uint8_t)(straight < 255 ? straight : 255);
    }
}

static void copy_coverage(const void *from, uint8_t *restrict to, size_t width) {
    const float *surfaces = from;
    for (size_t x = 0; x < width; x++) {
        to[2 * x + 1] = surfaces[4 * x] > 0 ? 255 : 0;
    }
}

// After the coverage.
static void copy_light(const void *from, uint8_t *restrict to, size_t width) {
    const uint8_t *bytes = from;
    for (size_t x = 0; x < width; x++) {
        to[2 * x] = bytes[x] & to[2 * x + 1];
    }
}

// From the bound framebuffer. After a failure there is no picture.
static scaphe_status read_strips(frame_job *job, const pixel_source *source, picture *image) {
    size_t width = (size_t)image->width;
    int strip_rows = STRIP_PIXELS / image->width;
    uint8_t *strip = reserve_scratch(job, SCRATCH_PIXELS, STRIP_PIXELS * source->size);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    for (int y = 0; y < image->height && strip; y += strip_rows) {
        int rows = image->height - y < strip_rows ? image->height - y : strip_rows;
        glReadPixels(0, y, image->width, rows, source->format, source->type, strip);
        for (int row = 0; row < rows; row++) {
            source->copy_row(strip + row * width * source->size,
                             picture_pixel(image, 0, image->height - 1 - y - row), width);
        }
    }
    end_pass(job, PASS_READ_BACK);
    scaphe_status status =
        strip ? check_gl("reading the picture", job->error) : SCAPHE_OUT_OF_MEMORY;
    if (status) {
        free(image->pixels);
        *image = (picture){0};
    }
    return status;
}

scaphe_status read_picture(frame_job *job, picture *image) {
    const render_frame *frame = job->frame;
    pixel_source colour = {GL_RGBA, GL_UNSIGNED_BYTE, 4,
                           frame->transparent ? divide_by_alpha : copy_colour};
    scaphe_status status =
        picture_create(frame->width, frame->height, frame->transparent ? 4 : 3, image, job->error);
    return status ? status : read_strips(job, &colour, image);
}

scaphe_status read_mask(frame_job *job, picture *mask) {
    static const pixel_source coverage = {GL_RGBA, GL_FLOAT, sizeof(float[4]), copy_coverage};
    static const pixel_source light = {GL_RED, GL_UNSIGNED_BYTE, 1, copy_light};
    scaphe_status status =
        picture_create(job->frame->width, job->frame->height, 2, mask, job->error);
    bind_target(&job->painter->drawn, FRAMEBUFFER_SURFACES);
    if (!status) {
        status = read_strips(job, &coverage, mask);
    }
    bind_mask(&job->painter->drawn, 0);
    return status ? status : read_strips(job, &light, mask);
}
