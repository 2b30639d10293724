#include "gl/host_state.h"
#include "gl/volumes/silhouettes.h"

#include "heat.frag.h"

static void release_counts(scaphe_gl *gl, void *counts) {
    gl_release_texture(gl, counts);
}

// Blends premultiplied colours, so that overlays also show on a transparent background.
static bool blend_into(scaphe_gl *gl, const gl_texture *colour) {
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    return gl_draw_into(gl, colour, NULL);
}

static bool draw_heat(const gl_call *call, const gl_method *method, const gl_texture *colour) {
    static const gl_program program = {"heat", .fragment = heat_frag};
    static const gl_state_kind counts_kind = {sizeof(gl_texture), release_counts};
    scaphe_gl *gl = call->gl;
    gl_texture *counts = gl_kept_state(gl, &counts_kind);
    if (!counts || !gl_reserve_texture(gl, counts, GL_R32F, call->width, call->height, 1) ||
        !method->draw_counts(call, counts)) {
        return false;
    }
    gl_bind_texture(gl, METHOD_UNIT, GL_TEXTURE_2D, counts->name);
    return blend_into(gl, colour) && gl_fill(gl, &program, NULL);
}

static bool draw_overlay(gl_call *call, scaphe_gl_overlay overlay, GLuint colour_texture) {
    gl_texture colour;
    if (!gl_begin_frame(call, colour_texture, "colour", &colour)) {
        return false;
    }
    scaphe_gl_method *method = &call->frame.method;
    switch (overlay) {
    case SCAPHE_GL_SILHOUETTES:
    case SCAPHE_GL_POLYGONS:
        return blend_into(call->gl, &colour) &&
               gl_show_volumes(call, overlay == SCAPHE_GL_SILHOUETTES);
    case SCAPHE_GL_STENCIL_COUNTS:
        if (*method < SCAPHE_GL_VOLUME || *method > SCAPHE_GL_XOR) {
            *method = SCAPHE_GL_VOLUME;
        }
        return draw_heat(call, gl_find_method(*method), &colour);
    case SCAPHE_GL_LIST_LENGTHS:
        return draw_heat(call, gl_find_method(SCAPHE_GL_FRUSTUM), &colour);
    default:
        return gl_fail(call->gl, SCAPHE_BAD_ARGUMENT, "the overlay is unknown");
    }
}

scaphe_status scaphe_gl_draw_overlay(scaphe_gl *shadows, scaphe_gl_scene *scene,
                                     const scaphe_gl_frame *frame, scaphe_gl_overlay overlay,
                                     uint32_t colour_texture, scaphe_error *error) {
    if (!shadows || !scene || !frame) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the module, the scene or the frame is NULL");
    }
    host_state host;
    gl_enter(shadows, &host);
    draw_overlay(&(gl_call){shadows, scene, *frame}, overlay, colour_texture);
    return gl_leave(shadows, &host, error);
}
