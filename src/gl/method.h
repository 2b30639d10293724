// A method is a file that defines a gl_method, and a row of the table in methods.c.
//
// Methods work in local coordinates: the world's axes, with the origin moved to the eye. Depth is
// held as nearness, which is 1 at the near plane and 0 at the far one whatever the host's habit.
#ifndef SCAPHE_GL_METHOD_H
#define SCAPHE_GL_METHOD_H

#include "gl/casters.h"

// The Frame block of shaders/frame.glsl, which describes the fields.
typedef struct frame_block {
    float local_from_window[16];
    float clip_from_local[16];
    float eye[4];
    float light[4];
    float spot_axis[3], spot_cosine;
    float origin[3], light_radius;
    int32_t size[2];
    float rounding, depth_step;
    uint32_t reversed, has_normals;
    float reach, normal_error;
} frame_block;

// When a method starts, state is as gl_enter leaves it, the frame's block and textures are bound
// for frame.glsl and receivers.glsl, and moving casters are up to date.
typedef struct gl_call {
    scaphe_gl *gl;
    scaphe_gl_scene *scene;
    scaphe_gl_frame frame; // checked, with its method and cone angle resolved
    frame_block block;
    int width, height;
} gl_call;

typedef struct gl_method {
    scaphe_gl_method_info info;

    // Writes every pixel of a GL_R8 texture.
    bool (*draw_mask)(const gl_call *call, const gl_texture *mask);

    // Optional. Writes every pixel of a GL_R32F texture, for a heat map.
    bool (*draw_counts)(const gl_call *call, const gl_texture *counts);
} gl_method;

// For programs that include receivers.glsl.
static inline const char *gl_receiver_defines(const gl_call *call) {
    return call->block.has_normals ? "#define HAS_NORMALS true\n" : "#define HAS_NORMALS false\n";
}

// NULL for one that this build leaves out.
const gl_method *gl_find_method(scaphe_gl_method method);

// The method's mask, after FXAA.
bool gl_draw_smoothed(const gl_call *call, const gl_method *method, const gl_texture *mask);

// Checks the frame and the host's texture to draw into, fills in `call` and `target`, and binds.
bool gl_begin_frame(gl_call *call, GLuint target_name, const char *role, gl_texture *target);

#endif
