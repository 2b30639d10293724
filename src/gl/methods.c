#include "gl/method.h"

#include "gl/frustum/frustum.h"
#include "gl/host_state.h"
#include "gl/soft/maps.h"
#include "gl/volumes/methods.h"

#ifdef SCAPHE_HYBRID
#include "gl/hybrid/hybrid.h"
#endif

static const gl_method *const methods[SCAPHE_GL_METHOD_COUNT] = {
    [SCAPHE_GL_VOLUME] = &gl_volume_method,   [SCAPHE_GL_ZFAIL] = &gl_zfail_method,
    [SCAPHE_GL_ZP_PLUS] = &gl_zp_plus_method, [SCAPHE_GL_ZPASS] = &gl_zpass_method,
    [SCAPHE_GL_XOR] = &gl_xor_method,         [SCAPHE_GL_FRUSTUM] = &gl_frustum_method,
    [SCAPHE_GL_MAP] = &gl_map_method,         [SCAPHE_GL_PCSS] = &gl_pcss_method,
#ifdef SCAPHE_HYBRID
    [SCAPHE_GL_HYBRID] = &gl_hybrid_method,
#endif
};

const gl_method *gl_find_method(scaphe_gl_method method) {
    return (unsigned)method < SCAPHE_GL_METHOD_COUNT ? methods[method] : NULL;
}

const scaphe_gl_method_info *scaphe_gl_describe(scaphe_gl_method method) {
    const gl_method *found = gl_find_method(method);
    return found ? &found->info : NULL;
}

static bool draw_mask(gl_call *call, GLuint mask_texture) {
    gl_texture mask;
    if (!gl_begin_frame(call, mask_texture, "mask", &mask)) {
        return false;
    }
    if (mask.format != GL_R8) {
        return gl_fail(call->gl, SCAPHE_BAD_ARGUMENT, "the mask texture's format must be GL_R8");
    }
    const gl_method *method = gl_find_method(call->frame.method);
    if (!method) {
        return gl_fail(call->gl, SCAPHE_UNSUPPORTED, "this build leaves out method %d",
                       call->frame.method);
    }
    return call->frame.antialias ? gl_draw_smoothed(call, method, &mask)
                                 : method->draw_mask(call, &mask);
}

scaphe_status scaphe_gl_draw_mask(scaphe_gl *shadows, scaphe_gl_scene *scene,
                                  const scaphe_gl_frame *frame, uint32_t mask_texture,
                                  scaphe_error *error) {
    if (!shadows || !scene || !frame) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the module, the scene or the frame is NULL");
    }
    host_state host;
    gl_enter(shadows, &host);
    draw_mask(&(gl_call){shadows, scene, *frame}, mask_texture);
    return gl_leave(shadows, &host, error);
}
