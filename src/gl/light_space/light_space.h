// What frustum tracing and shadow maps share: where the light sees the receivers, and drawing the
// casters once for each part of its view. Nothing is read back.
#ifndef SCAPHE_GL_LIGHT_SPACE_H
#define SCAPHE_GL_LIGHT_SPACE_H

#include "gl/light_space/layout.h"
#include "gl/method.h"

// The most text that a method puts before a program.
enum { MAX_DEFINES = 2048 };

typedef struct row_range {
    int first, count;
} row_range;

// What programs that call receiver_at must all be given, to agree on the receivers.
void gl_survey_defines(const gl_call *call, const char *others, char defines[MAX_DEFINES]);

// Fills and binds what light_space.glsl and bins.glsl read, for these rows of pixels. If `kept` is
// not NULL, it gets a vec4 per pixel (see survey.comp).
bool gl_survey(const gl_call *call, row_range rows, const gl_buffer *kept);

// Draws every batch as gl_draw_batch does, but as many times as the first word of `repeats` says:
// gl_InstanceID is copy + copy_count * repeat, where copy_count is the int uniform at location 0.
// The program is chosen as by gl_use_for_batch.
bool gl_draw_repeated(const gl_call *call, const gl_program *program, const char *defines,
                      const gl_buffer *repeats);

// Makes the program current for a batch, and binds the batch. The program gets `defines`, and
// CUTOUT or UNPLACED where they apply.
bool gl_use_for_batch(scaphe_gl *gl, const gl_program *program, const char *defines,
                      const caster_batch *batch);

// Runs the current compute program, and makes what it writes visible to all that follows.
void gl_run_pass(scaphe_gl *gl, size_t columns_of_groups, size_t rows_of_groups);

// Reserves the buffer, and zeroes its first `size` bytes.
bool gl_reserve_zeroed(scaphe_gl *gl, gl_buffer *buffer, size_t size, GLenum texel_format);

static inline size_t groups_of(size_t count, size_t group_size) {
    return (count + group_size - 1) / group_size;
}

#endif
