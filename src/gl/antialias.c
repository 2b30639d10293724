// The renderer's FXAA, on a mask.
#include "gl/method.h"

#include "copy.frag.h"
#include "fxaa.frag.h"

enum { SOURCE_UNIT = 0 }; // as both shaders have it

static void release_jagged(scaphe_gl *gl, void *jagged) {
    gl_release_texture(gl, jagged);
}

bool gl_draw_smoothed(const gl_call *call, const gl_method *method, const gl_texture *mask) {
    static const gl_program copy = {"copy", .fragment = copy_frag};
    static const gl_program fxaa = {"fxaa", .fragment = fxaa_frag};
    static const gl_state_kind kind = {sizeof(gl_texture), release_jagged};
    scaphe_gl *gl = call->gl;
    gl_texture *jagged = gl_kept_state(gl, &kind);
    if (!jagged || !gl_reserve_texture(gl, jagged, GL_R8, call->width, call->height, 1) ||
        !method->draw_mask(call, jagged)) {
        return false;
    }
    gl_bind_texture(gl, SOURCE_UNIT, GL_TEXTURE_2D, jagged->name);
    gl->BindSampler(SOURCE_UNIT, 0);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (!gl_draw_into(gl, mask, NULL) || !gl_fill(gl, &copy, NULL) ||
        !gl_use_program(gl, &fxaa, NULL)) {
        return false;
    }
    gl->Uniform4fv(0, 1, (GLfloat[]){1, 0, 0, 0});
    return gl_fill(gl, &fxaa, NULL);
}
