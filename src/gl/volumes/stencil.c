// The classic methods, which count in the stencil buffer: Heidmann's z-pass and its one-bit form,
// ZP+ (Hornus et al., 2005), and z-fail (Everitt and Kilgard, 2002).
#include "gl/volumes/methods.h"
#include "gl/volumes/silhouettes.h"

#include "polygons.vert.h"
#include "resolve_volumes.frag.h"

static const gl_program stencil_only = {"stencil volume", polygons_vert};
static const gl_program resolve = {"stencil resolve", .fragment = resolve_volumes_frag};

static bool draw_in_front(const volume_chunk *chunk) {
    return gl_draw_polygons(chunk, &stencil_only, POLYGONS_SIDES, NULL) &&
           (!gl_may_see_through(chunk) ||
            gl_draw_polygons(chunk, &stencil_only, POLYGONS_NEAR_CAPS, NULL));
}

static bool draw_xor(const volume_chunk *chunk) {
    scaphe_gl *gl = chunk->call->gl;
    gl->StencilMask(1);
    gl->StencilOp(GL_KEEP, GL_KEEP, GL_INVERT);
    return draw_in_front(chunk);
}

static bool draw_zpass(const volume_chunk *chunk) {
    scaphe_gl *gl = chunk->call->gl;
    gl->StencilOpSeparate(GL_FRONT, GL_KEEP, GL_KEEP, GL_INCR_WRAP);
    gl->StencilOpSeparate(GL_BACK, GL_KEEP, GL_KEEP, GL_DECR_WRAP);
    return draw_in_front(chunk);
}

// Z-pass misses what the near plane cuts off, which is the count on the near rectangle: one for
// each caster between there and the light.
static bool draw_zp_plus(const volume_chunk *chunk) {
    scaphe_gl *gl = chunk->call->gl;
    gl->StencilOp(GL_KEEP, GL_INCR_WRAP, GL_INCR_WRAP);
    gl->Enable(GL_CLIP_DISTANCE0);
    bool seeded = gl_draw_polygons(chunk, &stencil_only, POLYGONS_CAPS_FROM_LIGHT, NULL);
    gl->Disable(GL_CLIP_DISTANCE0);
    return seeded && draw_zpass(chunk);
}

static bool draw_zfail(const volume_chunk *chunk) {
    scaphe_gl *gl = chunk->call->gl;
    gl->Enable(GL_DEPTH_CLAMP);
    gl->StencilOpSeparate(GL_FRONT, GL_KEEP, GL_DECR_WRAP, GL_KEEP);
    gl->StencilOpSeparate(GL_BACK, GL_KEEP, GL_INCR_WRAP, GL_KEEP);
    return gl_draw_closed_volumes(chunk, &stencil_only);
}

static void release_depth(scaphe_gl *gl, void *depth) {
    gl_release_texture(gl, depth);
}

// Returns the depth and stencil texture that holds the counts, or NULL.
static const gl_texture *fill_stencil(const gl_call *call, const gl_texture *mask) {
    static const gl_state_kind depth_kind = {sizeof(gl_texture), release_depth};
    static const struct {
        volume_rules rules;
        bool (*draw)(const volume_chunk *chunk);
    } variants[SCAPHE_GL_METHOD_COUNT] = {
        // With both faces, each solid would cancel itself.
        [SCAPHE_GL_XOR] = {{LIT_FACES, NO_CAPS}, draw_xor},
        [SCAPHE_GL_ZPASS] = {{LIT_FACES_OF_SOLIDS, NO_CAPS}, draw_zpass},
        [SCAPHE_GL_ZP_PLUS] = {{LIT_FACES_OF_SOLIDS, ALL_CAPS}, draw_zp_plus},
        [SCAPHE_GL_ZFAIL] = {{LIT_FACES_OF_SOLIDS, ALL_CAPS}, draw_zfail},
    };
    scaphe_gl *gl = call->gl;
    gl_texture *depth = gl_kept_state(gl, &depth_kind);
    volume_lists *lists = gl_begin_volumes(call, false);
    if (!depth || !lists ||
        !gl_reserve_texture(gl, depth, GL_DEPTH32F_STENCIL8, call->width, call->height, 1)) {
        return NULL;
    }
    gl->Enable(GL_STENCIL_TEST);
    gl->StencilOp(GL_ZERO, GL_ZERO, GL_ZERO);
    scaphe_gl_method method = call->frame.method;
    bool filled = gl_draw_receivers(call, mask, depth) && gl_draw_into(gl, NULL, depth) &&
                  gl_for_each_chunk(call, lists, &variants[method].rules, variants[method].draw);
    return filled ? depth : NULL;
}

static bool draw_mask(const gl_call *call, const gl_texture *mask) {
    scaphe_gl *gl = call->gl;
    const gl_texture *depth = fill_stencil(call, mask);
    gl->StencilFunc(GL_NOTEQUAL, 0, 0xff);
    gl->StencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    return depth && gl_draw_into(gl, mask, depth) && gl_fill(gl, &resolve, NULL);
}

static bool draw_counts(const gl_call *call, const gl_texture *counts) {
    scaphe_gl *gl = call->gl;
    const gl_texture *depth = fill_stencil(call, NULL);
    if (!depth) {
        return false;
    }
    gl->Disable(GL_STENCIL_TEST);
    gl_bind_texture(gl, PICTURE_UNIT, GL_TEXTURE_2D, depth->name);
    gl->TexParameteri(GL_TEXTURE_2D, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
    return gl_draw_into(gl, counts, NULL) && gl_fill(gl, &resolve, "#define STENCIL_COUNTS\n");
}

const gl_method gl_xor_method = {{"xor"}, draw_mask, draw_counts};
const gl_method gl_zpass_method = {{"zpass"}, draw_mask, draw_counts};
const gl_method gl_zp_plus_method = {{"zp+"}, draw_mask, draw_counts};
const gl_method gl_zfail_method = {{"zfail"}, draw_mask, draw_counts};
