#include "gl/soft/maps.h"

#include "bound_casters.comp.h"
#include "draw_map.frag.h"
#include "draw_map.vert.h"
#include "fit_tiles.comp.h"
#include "map_mask.frag.h"
#include "pcss_mask.frag.h"
#include "shrink_map.comp.h"

#include <math.h>

enum { MAP_SIDE = 4096, SMALL_MAP_SIDE = 2048 };

typedef struct shadow_map {
    gl_buffer atlas, pyramid, moving_box;
    gl_texture map;
} shadow_map;

static void release(scaphe_gl *gl, void *state) {
    shadow_map *kept = state;
    gl_release_buffer(gl, &kept->atlas);
    gl_release_buffer(gl, &kept->moving_box);
    gl_release_texture(gl, &kept->map);
    gl_release_buffer(gl, &kept->pyramid);
}

static bool bound_moving_casters(const gl_call *call, gl_buffer *box, bool soft) {
    static const gl_program program = {"bound casters", .compute = bound_casters_comp};
    scaphe_gl *gl = call->gl;
    if (!gl_reserve_zeroed(gl, box, sizeof(GLuint[6]), 0)) {
        return false;
    }
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, BOX_STORAGE, box->name);
    for (size_t i = 0; soft && i < call->scene->batch_count; i++) {
        const caster_batch *batch = &call->scene->batches[i];
        if (batch->moving) {
            if (!gl_use_for_batch(gl, &program, "", batch)) {
                return false;
            }
            gl->Uniform1ui(0, (GLuint)batch->vertex_count);
            gl->Uniform1ui(1, (GLuint)batch->copy_count);
            gl_dispatch(gl, groups_of(batch->vertex_count, VERTEX_RUN) * batch->copy_count,
                        GROUP_SIZE);
            gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
        }
    }
    return true;
}

static bool fit_tiles(const gl_call *call, gl_buffer *atlas, int side, bool soft) {
    static const gl_program program = {"fit tiles", .compute = fit_tiles_comp};
    scaphe_gl *gl = call->gl;
    if (!gl_reserve_buffer(gl, atlas, ATLAS_BYTES, 0) || !gl_use_program(gl, &program, NULL)) {
        return false;
    }
    caster_box box = gl_caster_box(call->scene);
    gl->Uniform1i(0, side);
    gl->Uniform1f(1, soft ? call->block.light_radius : 0);
    gl->Uniform4fv(
        2, 2,
        (GLfloat[8]){box.low[0], box.low[1], box.low[2], 0, box.high[0], box.high[1], box.high[2]});
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, ATLAS_STORAGE, atlas->name);
    gl->BindBufferBase(GL_UNIFORM_BUFFER, ATLAS_BLOCK, atlas->name);
    gl_run_pass(gl, 1, 1);
    return true;
}

static bool draw_casters(const gl_call *call, const shadow_map *kept) {
    static const gl_program program = {"draw map", draw_map_vert, .fragment = draw_map_frag};
    static const GLenum switches[] = {GL_DEPTH_TEST,     GL_DEPTH_CLAMP,    GL_CLIP_DISTANCE0,
                                      GL_CLIP_DISTANCE1, GL_CLIP_DISTANCE2, GL_CLIP_DISTANCE3};
    enum { SWITCH_COUNT = sizeof switches / sizeof switches[0] };
    scaphe_gl *gl = call->gl;
    if (!gl_draw_into(gl, NULL, &kept->map)) {
        return false;
    }
    gl->ClearBufferfv(GL_DEPTH, 0, &(GLfloat){0});
    gl->DepthFunc(GL_GREATER);
    for (int i = 0; i < SWITCH_COUNT; i++) {
        gl->Enable(switches[i]);
    }
    bool drawn = gl_draw_repeated(call, &program, "", &kept->atlas);
    for (int i = 0; i < SWITCH_COUNT; i++) {
        gl->Disable(switches[i]);
    }
    gl_bind_texture(gl, MAP_UNIT, GL_TEXTURE_2D, kept->map.name);
    return drawn;
}

static bool build_pyramid(scaphe_gl *gl, shadow_map *kept) {
    static const gl_program program = {"shrink map", .compute = shrink_map_comp};
    int finest = ilogb(kept->map.width) - PYRAMID_SHIFT;
    if (!gl_reserve_buffer(gl, &kept->pyramid, 2 * sizeof(float) << 2 * finest, GL_R32F)) {
        return false;
    }
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, PYRAMID_STORAGE, kept->pyramid.name);
    gl_bind_texture(gl, PYRAMID_UNIT, GL_TEXTURE_BUFFER, kept->pyramid.texture);
    gl->MemoryBarrier(GL_ALL_BARRIER_BITS); // llvmpipe would not wait for the map otherwise
    for (int bits = finest; bits >= 0; bits--) {
        if (!gl_use_program(gl, &program, bits == finest ? "#define FROM_MAP\n" : NULL)) {
            return false;
        }
        gl->Uniform1i(0, bits);
        gl_run_pass(gl, groups_of((size_t)1 << 2 * bits, GROUP_SIZE), 1);
    }
    return true;
}

// A filter hides texels, so a soft map is smaller if that still leaves four to a pixel.
static int map_side(const gl_call *call, bool soft) {
    bool small = (size_t)call->width * call->height <= SMALL_MAP_SIDE * SMALL_MAP_SIDE / 4;
    return soft && small ? SMALL_MAP_SIDE : MAP_SIDE;
}

bool gl_draw_map(const gl_call *call, bool soft) {
    static const gl_state_kind kind = {sizeof(shadow_map), release};
    scaphe_gl *gl = call->gl;
    shadow_map *kept = gl_kept_state(gl, &kind);
    int side = map_side(call, soft);
    return kept && gl_reserve_texture(gl, &kept->map, GL_DEPTH_COMPONENT32F, side, side, 1) &&
           bound_moving_casters(call, &kept->moving_box, soft) &&
           fit_tiles(call, &kept->atlas, side, soft) && draw_casters(call, kept) &&
           (!soft || build_pyramid(gl, kept));
}

static bool draw_mask(const gl_call *call, const gl_texture *mask, bool soft) {
    static const gl_program hard_program = {"map mask", .fragment = map_mask_frag};
    static const gl_program soft_program = {"pcss mask", .fragment = pcss_mask_frag};
    char defines[MAX_DEFINES];
    gl_survey_defines(call, "", defines);
    return gl_survey(call, (row_range){0, call->height}, NULL) && gl_draw_map(call, soft) &&
           gl_draw_into(call->gl, mask, NULL) &&
           gl_fill(call->gl, soft ? &soft_program : &hard_program, defines);
}

static bool draw_map_mask(const gl_call *call, const gl_texture *mask) {
    return draw_mask(call, mask, false);
}

static bool draw_pcss_mask(const gl_call *call, const gl_texture *mask) {
    return draw_mask(call, mask, call->block.light_radius > 0);
}

const gl_method gl_map_method = {{"map", .cutouts = true}, draw_map_mask};
const gl_method gl_pcss_method = {{"pcss", .soft = true, .cutouts = true}, draw_pcss_mask};
