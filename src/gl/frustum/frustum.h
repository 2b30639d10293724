// Frustum tracing: receivers are listed by light-space cell, and each triangle's frustum is tested
// against the receivers of the cells that it touches. The shaders explain each step.
#ifndef SCAPHE_GL_FRUSTUM_H
#define SCAPHE_GL_FRUSTUM_H

#include "gl/frustum/layout.h"
#include "gl/light_space/light_space.h"

// Memory is fixed by the picture's size up to 4K. A larger picture is traced in several bands.
// Start from a zeroed range; returns false after the last band.
bool gl_next_band(const gl_call *call, row_range *band);

// Builds the band's lists with no receiver dark, and binds all that lists.glsl reads. The survey's
// bins stay bound. Returns the plan's buffer, or NULL after gl_fail.
const gl_buffer *gl_build_lists(const gl_call *call, row_range band);

// Fills and binds the summed-area table of the lists that were just built.
bool gl_sum_lists(scaphe_gl *gl);

// Marks the listed receivers that are blocked. `preface` is GLSL to put before the frustum test.
bool gl_trace_frusta(const gl_call *call, const gl_buffer *plan, const char *preface);

// Runs a fragment shader that includes traced.glsl on the band's pixels.
bool gl_fill_band(const gl_call *call, row_range band, const gl_program *program,
                  const char *defines, const gl_texture *target);

extern const gl_method gl_frustum_method;

#endif
