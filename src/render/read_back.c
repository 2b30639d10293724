// From GL, whose rows start at the bottom, to pictures.
#include "render/state.h"

#include <string.h>

typedef struct picture_copy {
    picture *image;
    const uint8_t *bytes;
    const float *surfaces; // for a mask
} picture_copy;

static void copy_row(void *user, size_t row, int worker) {
    (void)worker;
    const picture_copy *copy = user;
    size_t width = (size_t)copy->image->width;
    uint8_t *restrict to = picture_pixel(copy->image, 0, copy->image->height - 1 - (int)row);
    const uint8_t *restrict from = copy->bytes + row * width * (copy->surfaces ? 1 : 4);
    if (copy->surfaces) {
        for (size_t x = 0; x < width; x++) {
            to[2 * x + 1] = copy->surfaces[4 * (row * width + x)] > 0 ? 255 : 0;
            to[2 * x] = from[x] & to[2 * x + 1];
        }
    } else if (copy->image->channels == 3) {
        for (size_t x = 0; x < width; x++) {
            memcpy(to + 3 * x, from + 4 * x, 3);
        }
    } else {
        for (size_t i = 0; i < 4 * width; i++) {
            unsigned alpha = from[i | 3];
            unsigned straight = alpha && i % 4 < 3 ? (from[i] * 255 + alpha / 2) / alpha : from[i];
            to[i] = (uint8_t)(straight < 255 ? straight : 255);
        }
    }
}

static scaphe_status finish_copy(frame_job *job, picture_copy *copy, int channels) {
    scaphe_status status = check_gl("reading the picture", job->error);
    if (!status) {
        status = picture_create(job->frame->width, job->frame->height, channels, copy->image,
                                job->error);
    }
    if (!status) {
        scaphe_parallel_for(job->painter->desc.tracer, (size_t)job->frame->height, copy_row, copy);
    }
    end_pass(job, PASS_READ_BACK);
    return status;
}

static void *read_pixels(frame_job *job, scratch_use use, GLenum format, GLenum type, size_t size) {
    const render_frame *frame = job->frame;
    void *pixels = reserve_scratch(job, use, (size_t)frame->width * frame->height * size);
    if (pixels) {
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        glReadPixels(0, 0, frame->width, frame->height, format, type, pixels);
    }
    return pixels;
}

// The tracer is done with its scratch memory, which is already paged in.
scaphe_status read_picture(frame_job *job, picture *image) {
    picture_copy copy = {image, read_pixels(job, SCRATCH_PIXELS, GL_RGBA, GL_UNSIGNED_BYTE, 4)};
    return copy.bytes ? finish_copy(job, &copy, job->frame->transparent ? 4 : 3)
                      : SCAPHE_OUT_OF_MEMORY;
}

scaphe_status read_mask(frame_job *job, picture *mask) {
    bind_mask(&job->painter->drawn, 0);
    picture_copy copy = {mask, read_pixels(job, SCRATCH_MASK, GL_RED, GL_UNSIGNED_BYTE, 1)};
    bind_target(&job->painter->drawn, FRAMEBUFFER_SURFACES);
    copy.surfaces = read_pixels(job, SCRATCH_PIXELS, GL_RGBA, GL_FLOAT, sizeof(float[4]));
    return copy.bytes && copy.surfaces ? finish_copy(job, &copy, 2) : SCAPHE_OUT_OF_MEMORY;
}
