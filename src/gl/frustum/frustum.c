// The three ways to cover cells, and the method that is built on them.
#include "gl/frustum/frustum.h"

#include "cover.frag.h"
#include "cover.geom.h"
#include "cover.vert.h"
#include "deal_jobs.comp.h"
#include "list_lengths.frag.h"
#include "queue_jobs.comp.h"
#include "trace_jobs.comp.h"
#include "traced_mask.frag.h"

#include <stdio.h>

typedef struct coverage {
    gl_buffer lengths, jobs, deals;
    GLuint empty_framebuffer;
} coverage;

static void release(scaphe_gl *gl, void *state) {
    coverage *kept = state;
    gl_release_buffer(gl, &kept->lengths);
    gl_release_buffer(gl, &kept->jobs);
    gl_release_buffer(gl, &kept->deals);
    gl->DeleteFramebuffers(1, &kept->empty_framebuffer);
}

static const gl_state_kind coverage_kind = {sizeof(coverage), release};

// Some of a batch's triangles, counted through all of its copies.
typedef struct triangle_round {
    const caster_batch *batch;
    uint64_t first;
    size_t size;
} triangle_round;

static bool use_for_round(scaphe_gl *gl, const gl_program *program, const char *preface,
                          const triangle_round *round) {
    if (!gl_use_for_batch(gl, program, preface, round->batch)) {
        return false;
    }
    size_t per_copy = round->batch->triangle_count;
    gl->Uniform3i(0, (GLint)(round->first % per_copy), (GLint)(round->first / per_copy),
                  (GLint)round->size);
    return true;
}

static bool trace_round(scaphe_gl *gl, coverage *kept, const triangle_round *round,
                        const char *preface) {
    static const gl_program queue = {"queue jobs", .compute = queue_jobs_comp};
    static const gl_program deal = {"deal jobs", .compute = deal_jobs_comp};
    static const gl_program trace = {"trace jobs", .compute = trace_jobs_comp};
    if (!gl_reserve_buffer(gl, &kept->jobs, round->size * sizeof(GLint[QUEUE_COUNT]), GL_R32I) ||
        !use_for_round(gl, &queue, "", round)) {
        return false;
    }
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, OUTPUT_STORAGE, kept->jobs.name);
    gl_run_pass(gl, groups_of(round->size, GROUP_SIZE), 1);

    if (!gl_use_program(gl, &deal, NULL)) {
        return false;
    }
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, OUTPUT_STORAGE, kept->deals.name);
    gl_run_pass(gl, 1, 1);

    if (!use_for_round(gl, &trace, preface, round)) {
        return false;
    }
    gl_bind_texture(gl, JOB_UNIT, GL_TEXTURE_BUFFER, kept->jobs.texture);
    gl->DispatchComputeIndirect(0);
    gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
    return true;
}

static bool cover_by_compute(const gl_call *call, coverage *kept, const char *preface) {
    scaphe_gl *gl = call->gl;
    if (!gl_sum_lists(gl) ||
        !gl_reserve_zeroed(gl, &kept->lengths, sizeof(GLint[QUEUE_COUNT]), 0) ||
        !gl_reserve_buffer(gl, &kept->deals, sizeof(GLuint[1 + QUEUE_COUNT][4]), 0)) {
        return false;
    }
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, QUEUE_STORAGE, kept->lengths.name);
    gl->BindBufferBase(GL_UNIFORM_BUFFER, DEAL_BLOCK, kept->deals.name);
    gl->BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, kept->deals.name);
    for (size_t i = 0; i < call->scene->batch_count; i++) {
        triangle_round round = {&call->scene->batches[i]};
        uint64_t total = (uint64_t)round.batch->triangle_count * round.batch->copy_count;
        for (; round.first < total; round.first += round.size) {
            round.size =
                total - round.first < 1 << ROUND_BITS ? total - round.first : 1 << ROUND_BITS;
            if (!trace_round(gl, kept, &round, preface)) {
                return false;
            }
        }
    }
    return true;
}

// `conservative` is the switch for conservative rasterisation, or 0.
static bool cover_by_rasteriser(const gl_call *call, coverage *kept, const gl_buffer *plan,
                                const char *preface, GLenum conservative) {
    static const gl_program program = {"cover", cover_vert, cover_geom, cover_frag};
    scaphe_gl *gl = call->gl;
    if (!kept->empty_framebuffer) {
        gl->GenFramebuffers(1, &kept->empty_framebuffer);
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, kept->empty_framebuffer);
    gl->FramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, MAX_GRID_SIDE);
    gl->FramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, MAX_GRID_SIDE);
    gl->Viewport(0, 0, MAX_GRID_SIDE, MAX_GRID_SIDE);
    char defines[MAX_DEFINES];
    snprintf(defines, sizeof defines, "%s%s", conservative ? "#define CONSERVATIVE\n" : "",
             preface);
    if (conservative) {
        gl->Enable(conservative);
    }
    bool drawn = gl_draw_repeated(call, &program, defines, plan);
    if (conservative) {
        gl->Disable(conservative);
    }
    gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
    return drawn;
}

bool gl_trace_frusta(const gl_call *call, const gl_buffer *plan, const char *preface) {
    scaphe_gl *gl = call->gl;
    coverage *kept = gl_kept_state(gl, &coverage_kind);
    if (!kept) {
        return false;
    }
    switch (call->frame.raster) {
    case SCAPHE_GL_RASTER_HARDWARE:
        if (!gl->has.conservative_nv && !gl->has.conservative_intel) {
            return gl_fail(gl, SCAPHE_UNSUPPORTED,
                           "the hardware raster mode needs GL_NV_conservative_raster or "
                           "GL_INTEL_conservative_rasterization, and %s has neither; the shader "
                           "and compute modes give the same mask",
                           gl->GetString(GL_RENDERER));
        }
        return cover_by_rasteriser(call, kept, plan, preface,
                                   gl->has.conservative_nv ? GL_CONSERVATIVE_RASTERIZATION_NV
                                                           : GL_CONSERVATIVE_RASTERIZATION_INTEL);
    case SCAPHE_GL_RASTER_SHADER:
        return cover_by_rasteriser(call, kept, plan, preface, 0);
    default:
        return cover_by_compute(call, kept, preface);
    }
}

bool gl_fill_band(const gl_call *call, row_range band, const gl_program *program,
                  const char *defines, const gl_texture *target) {
    scaphe_gl *gl = call->gl;
    if (!gl_draw_into(gl, target, NULL) || !gl_use_program(gl, program, defines)) {
        return false;
    }
    gl->Uniform1i(0, band.first);
    gl->Viewport(0, band.first, call->width, band.count);
    return gl_fill(gl, program, defines);
}

static bool draw_mask(const gl_call *call, const gl_texture *mask) {
    static const gl_program program = {"traced mask", .fragment = traced_mask_frag};
    for (row_range band = {0}; gl_next_band(call, &band);) {
        const gl_buffer *plan = gl_build_lists(call, band);
        if (!plan || !gl_trace_frusta(call, plan, "") ||
            !gl_fill_band(call, band, &program, NULL, mask)) {
            return false;
        }
    }
    return true;
}

static bool draw_list_lengths(const gl_call *call, const gl_texture *counts) {
    static const gl_program program = {"list lengths", .fragment = list_lengths_frag};
    for (row_range band = {0}; gl_next_band(call, &band);) {
        if (!gl_build_lists(call, band) || !gl_fill_band(call, band, &program, NULL, counts)) {
            return false;
        }
    }
    return true;
}

const gl_method gl_frustum_method = {{"frustum", .cutouts = true}, draw_mask, draw_list_lengths};
