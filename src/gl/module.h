// What the module's parts share. A function that returns bool has called gl_fail if it returns
// false. Any GL error that is left when a public call ends fails that call too.
#ifndef SCAPHE_GL_MODULE_H
#define SCAPHE_GL_MODULE_H

#include "core/error.h"
#include "gl/bindings.h"
#include "gl/functions.h"

#include <scaphe/scaphe_gl.h>

struct scaphe_gl {
#define X(Name, NAME) PFNGL##NAME##PROC Name;
    GL_FUNCTIONS(X)
    GL_OPTIONAL_FUNCTIONS(X)
#undef X

    struct {
        bool clip_control, polygon_offset_clamp, depth_bounds;
        bool conservative_nv, conservative_nv_pre_snap, conservative_intel;
    } has;
    size_t max_buffer_texels; // in a buffer texture
    size_t max_storage_bytes; // in a shader storage block

    GLuint framebuffer, empty_vertex_array, nearest_sampler, frame_block;
    struct cached_program *programs;
    struct kept_state *states;
    scaphe_error failure; // the first of the call in progress
};

// Records why the call fails, unless an earlier reason stands. `return gl_fail(gl, ...);`
#define gl_fail(gl, why, ...)                                                                      \
    (set_error((gl)->failure.status == SCAPHE_OK ? &(gl)->failure : NULL, why, __VA_ARGS__), false)

// Turns any pending GL error into the call's failure, and returns whether all is still well.
bool gl_check(scaphe_gl *gl);

// Zeroed, or NULL after gl_fail.
void *gl_allocate(scaphe_gl *gl, size_t count, size_t size);

// What a part keeps between frames: a zeroed struct, made on first use and found again by the
// address of its kind. `release` deletes its GL objects. NULL after gl_fail.
typedef struct gl_state_kind {
    size_t size;
    void (*release)(scaphe_gl *gl, void *state);
} gl_state_kind;
void *gl_kept_state(scaphe_gl *gl, const gl_state_kind *kind);

// Programs (program.c) ----------------------------------------------------------------------------

// Embedded sources, each starting with its #version line; NULL for a stage that is left out.
// Uniforms and resources have explicit locations and bindings.
typedef struct gl_program {
    const char *name;
    const char *vertex, *geometry, *fragment, *compute;
} gl_program;

// Makes the program current, compiling it on first use. `program` must be static. `defines` is
// NULL or lines such as "#define SUN\n", and each different text gives another variant.
bool gl_use_program(scaphe_gl *gl, const gl_program *program, const char *defines);
void gl_delete_programs(scaphe_gl *gl);

// Runs the current compute program in at least `count` invocations, which it tells apart with
// invocation_index() from shaders/dispatch.glsl.
void gl_dispatch(scaphe_gl *gl, size_t count, size_t group_size);
void gl_count_groups(size_t count, size_t group_size, uint32_t groups[2]); // its x and y

// Runs a fragment shader, paired with no other stage, at every pixel of the viewport.
bool gl_fill(scaphe_gl *gl, const gl_program *program, const char *defines);

// Buffers and textures (resources.c) --------------------------------------------------------------

// All start zeroed.
typedef struct gl_buffer {
    GLuint name;
    GLuint texture; // a buffer texture onto it, if it was reserved with a format
    size_t size;
} gl_buffer;

typedef struct gl_texture {
    GLuint name;
    GLenum format;
    int width, height, levels;
} gl_texture;

// Grows the buffer to at least `size` bytes, losing its contents if it grows, and leaves it bound
// to GL_COPY_WRITE_BUFFER. `texel_format` may be 0.
bool gl_reserve_buffer(scaphe_gl *gl, gl_buffer *buffer, size_t size, GLenum texel_format);
bool gl_upload_buffer(scaphe_gl *gl, gl_buffer *buffer, const void *data, size_t size,
                      GLenum texel_format);
void gl_release_buffer(scaphe_gl *gl, gl_buffer *buffer);

// Makes a GL_TEXTURE_2D of just this format and size, unless it is one already.
bool gl_reserve_texture(scaphe_gl *gl, gl_texture *texture, GLenum format, int width, int height,
                        int levels);
void gl_release_texture(scaphe_gl *gl, gl_texture *texture);

void gl_bind_texture(scaphe_gl *gl, int unit, GLenum target, GLuint texture);

// Level 0, to read and write.
void gl_bind_image(scaphe_gl *gl, int unit, GLuint texture, GLenum format);

// Attaches textures to the module's framebuffer, and sets the viewport. Either may be NULL.
bool gl_draw_into(scaphe_gl *gl, const gl_texture *colour, const gl_texture *depth);

#endif
