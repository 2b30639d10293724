// Shadow volumes for any camera and any mesh. As Usta et al. (2019) do, this counts the casters
// between the light and the eye, and runs z-pass from that count. It adds up in floats, which do
// not wrap, and cuts each side down to the stretch that may lie in front of a receiver.
//
// If the eye is too close to a volume's boundary to be sure of its count, the GPU discards that
// work and runs z-fail instead, without a read-back.
#include "gl/volumes/methods.h"
#include "gl/volumes/silhouettes.h"

#include "add_weight.frag.h"
#include "depth_pyramid.comp.h"
#include "polygons.vert.h"
#include "resolve_volumes.frag.h"
#include "trim_sides.comp.h"

typedef struct volume_state {
    gl_texture depth, counts, pyramid;
    gl_buffer trimmed_sides;
} volume_state;

static void release_state(scaphe_gl *gl, void *kept) {
    volume_state *state = kept;
    gl_release_texture(gl, &state->depth);
    gl_release_texture(gl, &state->counts);
    gl_release_texture(gl, &state->pyramid);
    gl_release_buffer(gl, &state->trimmed_sides);
}

static const gl_state_kind state_kind = {sizeof(volume_state), release_state};
static const gl_program add_weight = {"volume", polygons_vert, .fragment = add_weight_frag};
static const gl_program resolve = {"volume resolve", .fragment = resolve_volumes_frag};

// Each texel holds the least nearness under it.
static bool build_pyramid(const gl_call *call, volume_state *state) {
    static const gl_program program = {"depth pyramid", .compute = depth_pyramid_comp};
    scaphe_gl *gl = call->gl;
    int levels = 1, side = 1;
    while (side * PYRAMID_TILE < call->width || side * PYRAMID_TILE < call->height) {
        levels++;
        side *= 2;
    }
    if (!gl_reserve_texture(gl, &state->pyramid, GL_R32F, side, side, levels)) {
        return false;
    }
    for (int level = 0; level < levels; level++) {
        if (!gl_use_program(gl, &program, level == 0 ? "#define FROM_PIXELS\n" : NULL)) {
            return false;
        }
        gl_bind_texture(gl, PICTURE_UNIT, GL_TEXTURE_2D,
                        level == 0 ? state->depth.name : state->pyramid.name);
        gl->BindImageTexture(PYRAMID_IMAGE, state->pyramid.name, level, GL_FALSE, 0, GL_WRITE_ONLY,
                             GL_R32F);
        gl->Uniform1i(0, level);
        int group = 8 * PYRAMID_TILE << level;
        gl->DispatchCompute((call->width + group - 1) / group, (call->height + group - 1) / group,
                            1);
        gl->MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    }
    gl_bind_texture(gl, PICTURE_UNIT, GL_TEXTURE_2D, state->pyramid.name);
    return true;
}

static bool draw_from_eye(const volume_chunk *chunk) {
    static const gl_program trim = {"side trimming", .compute = trim_sides_comp};
    scaphe_gl *gl = chunk->call->gl;
    volume_state *state = gl_kept_state(gl, &state_kind);
    if (!gl_reserve_buffer(gl, &state->trimmed_sides, chunk->lists->sides.size, GL_RG32UI) ||
        !gl_use_program(gl, &trim, chunk->defines)) {
        return false;
    }
    gl_bind_texture(gl, LIST_UNIT, GL_TEXTURE_BUFFER, chunk->lists->sides.texture);
    gl_bind_image(gl, SIDE_IMAGE, state->trimmed_sides.texture, GL_RG32UI);
    gl->DispatchComputeIndirect(offsetof(list_tally, side_groups));
    gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
    return gl_draw_polygons(chunk, &add_weight, POLYGONS_TRIMMED_SIDES, &state->trimmed_sides) &&
           gl_draw_polygons(chunk, &add_weight, POLYGONS_NEAR_CAPS, NULL);
}

static bool draw_from_infinity(const volume_chunk *chunk) {
    return gl_draw_closed_volumes(chunk, &add_weight);
}

static bool count_from_eye(const gl_call *call, volume_state *state, volume_lists *lists) {
    static const volume_rules rules = {BOTH_FACES, CLIPPED_CAPS, .weighted = true, .quads = true,
                                       .count_at_eye = true};
    return build_pyramid(call, state) && gl_for_each_chunk(call, lists, &rules, draw_from_eye);
}

static bool count_again_if_doubtful(const gl_call *call, volume_lists *lists) {
    static const volume_rules rules = {BOTH_FACES, ALL_CAPS, .weighted = true,
                                       .only_if_doubtful = true};
    scaphe_gl *gl = call->gl;
    if (!gl_use_program(gl, &resolve, NULL)) {
        return false;
    }
    gl->Disable(GL_BLEND);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer.
    gl->DrawArraysIndirect(GL_TRIANGLES, (const void *)offsetof(list_tally, if_doubtful));
    gl->Enable(GL_BLEND);
    gl->BlendEquation(GL_FUNC_REVERSE_SUBTRACT);
    gl->DepthFunc(GL_LEQUAL);
    return gl_for_each_chunk(call, lists, &rules, draw_from_infinity);
}

// Leaves the counts bound for resolve_volumes.frag.
static volume_state *count(const gl_call *call, const gl_texture *mask) {
    scaphe_gl *gl = call->gl;
    bool has_eye = call->block.eye[3] != 0; // an orthographic view has none to count at
    volume_state *state = gl_kept_state(gl, &state_kind);
    volume_lists *lists = gl_begin_volumes(call, !has_eye);
    int width = call->width, height = call->height;
    if (!state || !lists ||
        !gl_reserve_texture(gl, &state->depth, GL_DEPTH_COMPONENT32F, width, height, 1) ||
        !gl_reserve_texture(gl, &state->counts, GL_R32F, width, height, 1) ||
        !gl_draw_receivers(call, mask, &state->depth) ||
        !gl_draw_into(gl, &state->counts, &state->depth)) {
        return NULL;
    }
    gl->ClearBufferfv(GL_COLOR, 0, (GLfloat[4]){0});
    gl->Enable(GL_DEPTH_CLAMP);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE);
    if ((has_eye && !count_from_eye(call, state, lists)) || !count_again_if_doubtful(call, lists)) {
        return NULL;
    }
    gl->Disable(GL_BLEND);
    gl->BlendEquation(GL_FUNC_ADD);
    gl->DepthFunc(GL_GREATER);
    gl->BindBufferRange(GL_UNIFORM_BUFFER, METHOD_BLOCK, lists->tally.name, 0, sizeof(list_tally));
    gl_bind_texture(gl, PICTURE_UNIT, GL_TEXTURE_2D, state->counts.name);
    return state;
}

static bool draw_mask(const gl_call *call, const gl_texture *mask) {
    volume_state *state = count(call, mask);
    return state && gl_draw_into(call->gl, mask, &state->depth) &&
           gl_fill(call->gl, &resolve, "#define WIDE_MASK\n");
}

static bool draw_counts(const gl_call *call, const gl_texture *counts) {
    return count(call, NULL) && gl_draw_into(call->gl, counts, NULL) &&
           gl_fill(call->gl, &resolve, "#define WIDE_COUNTS\n");
}

const gl_method gl_volume_method = {{"volume"}, draw_mask, draw_counts};
