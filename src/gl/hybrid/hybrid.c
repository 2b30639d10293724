#include "gl/hybrid/hybrid.h"

#include "gl/frustum/frustum.h"
#include "gl/hybrid/layout.h"
#include "gl/soft/maps.h"

#include "gaps.glsl.h"
#include "hybrid_mask.frag.h"

_Static_assert(sizeof gaps_glsl < MAX_DEFINES - 64, "the text must fit before a program");

static void release_gaps(scaphe_gl *gl, void *gaps) {
    gl_release_buffer(gl, gaps);
}

static bool clear_gaps(scaphe_gl *gl, size_t pixels) {
    static const gl_state_kind kind = {sizeof(gl_buffer), release_gaps};
    gl_buffer *gaps = gl_kept_state(gl, &kind);
    if (!gaps || !gl_reserve_zeroed(gl, gaps, pixels * sizeof(GLuint), GL_R32UI)) {
        return false;
    }
    gl->BindImageTexture(GAP_IMAGE, gaps->texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    return true;
}

static bool draw_mask(const gl_call *call, const gl_texture *mask) {
    static const gl_program program = {"hybrid mask", .fragment = hybrid_mask_frag};
    if (call->block.light_radius == 0) {
        return gl_frustum_method.draw_mask(call, mask);
    }
    char defines[MAX_DEFINES];
    gl_survey_defines(call, "", defines);
    for (row_range band = {0}; gl_next_band(call, &band);) {
        const gl_buffer *plan = gl_build_lists(call, band);
        if (!plan || !gl_draw_map(call, true) ||
            !clear_gaps(call->gl, (size_t)call->width * band.count) ||
            !gl_trace_frusta(call, plan, gaps_glsl) ||
            !gl_fill_band(call, band, &program, defines, mask)) {
            return false;
        }
    }
    return true;
}

const gl_method gl_hybrid_method = {{"hybrid", .soft = true, .cutouts = true}, draw_mask};
