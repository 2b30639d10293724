// Every public call that touches GL runs between gl_enter and gl_leave.
#ifndef SCAPHE_GL_HOST_STATE_H
#define SCAPHE_GL_HOST_STATE_H

#include "gl/module.h"

enum {
    MAX_SWITCHES = 32,
    MAX_DRAW_BUFFERS = 8, // the least that GL allows, and the most that drivers offer
    MAX_VIEWPORTS = 16,   // likewise
    TEXTURE_TARGET_COUNT = 4,
    BUFFER_TARGET_COUNT = 7,
};

typedef struct bound_range {
    GLint buffer;
    GLint64 start, size;
} bound_range;

typedef struct host_state {
    GLboolean switches[MAX_SWITCHES];
    GLint program, vertex_array, draw_framebuffer, read_framebuffer, active_texture;
    GLint buffers[BUFFER_TARGET_COUNT];
    bound_range uniform_blocks[UNIFORM_BLOCK_COUNT], storage_blocks[STORAGE_BLOCK_COUNT];
    struct {
        GLint textures[TEXTURE_TARGET_COUNT], sampler;
    } units[TEXTURE_UNIT_COUNT];
    GLint images[IMAGE_UNIT_COUNT][6];
    struct {
        GLboolean blend, mask[4];
        GLint blending[6];
    } outputs[MAX_DRAW_BUFFERS];
    struct {
        GLfloat box[4];
        GLdouble depth_range[2];
        GLboolean scissor;
        GLint scissor_box[4];
    } viewports[MAX_VIEWPORTS];
    GLint stencil[2][7];
    GLint depth_function, depth_mask, cull_face, front_face, polygon_mode[2], provoking_vertex;
    GLint clip_origin, clip_depth_mode, conservative_mode;
    GLfloat line_width, offset_factor, offset_units, offset_clamp;
} host_state;

// Saves the host's state and sets that of a new context, but with dithering and multisampling off,
// the module's framebuffer and empty vertex array bound, and its nearest sampler on every unit.
void gl_enter(scaphe_gl *gl, host_state *host);

// Restores the host's state and returns the call's status.
scaphe_status gl_leave(scaphe_gl *gl, const host_state *host, scaphe_error *error);

#endif
