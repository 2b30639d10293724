// The order of a frame's passes.
#include "render/state.h"

#include "convert.frag.h"
#include "dot.frag.h"
#include "dot.vert.h"
#include "fxaa.frag.h"
#include "shade.frag.h"
#include "shade.vert.h"

static bool wants_fxaa(const render_frame *frame) {
    return frame->antialiasing == AA_FXAA || (frame->antialiasing == AA_AUTO && frame->samples < 2);
}

static void set_state(bool depth_test, bool blend) {
    (depth_test ? glEnable : glDisable)(GL_DEPTH_TEST);
    (blend ? glEnable : glDisable)(GL_BLEND);
}

static void reset_state(const frame_job *job) {
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glViewport(0, 0, job->frame->width, job->frame->height);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_STENCIL_TEST);
    glDisable(GL_CULL_FACE);
    glDisable(GL_DITHER);
    glDepthFunc(GL_GREATER);
    glDepthMask(GL_TRUE);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    set_state(false, false);
    glBindVertexArray(job->painter->no_vertices);
    glActiveTexture(GL_TEXTURE0);
}

static scaphe_status begin_frame(frame_job *job) {
    const render_frame *frame = job->frame;
    scaphe_status status = begin_job(job);
    if (status) {
        return status;
    }
    target_needs needs = {frame->width,
                          frame->height,
                          .mask_count = job->light_count > 0 ? (int)job->light_count : 1,
                          .stencil = frame->has_mirror,
                          .smooth = wants_fxaa(frame) && !job->live,
                          .sum = job->sample_count > 1};
    reset_state(job);
    status = targets_prepare(&job->painter->drawn, &needs, job->error);
    end_pass(job, PASS_PREPARE);
    return status;
}

static void test_stencil(GLenum comparison, GLenum on_pass) {
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(comparison, 1, 1);
    glStencilOp(GL_KEEP, GL_KEEP, on_pass);
}

// Leaves the stencil 1 where the mirror's face passes the depth test.
static scaphe_status stamp_mirror(frame_job *job) {
    glClearBufferiv(GL_STENCIL, 0, (GLint[]){0});
    test_stencil(GL_ALWAYS, GL_REPLACE);
    scaphe_status status = draw_mirror_face(job);
    glDisable(GL_STENCIL_TEST);
    return status;
}

static scaphe_status draw_surfaces(frame_job *job) {
    static const float nothing[4] = {0};
    send_uniforms(job);
    bind_target(&job->painter->drawn, FRAMEBUFFER_SURFACES);
    glClearBufferfv(GL_COLOR, 0, nothing);
    glClearBufferfv(GL_DEPTH, 0, nothing);
    set_state(true, false);
    if (job->in_mirror) {
        test_stencil(GL_EQUAL, GL_KEEP);
    }
    scaphe_status status = draw_solid_meshes(job);
    if (!status && job->frame->has_mirror && !job->in_mirror) {
        status = stamp_mirror(job);
    }
    glDisable(GL_STENCIL_TEST);
    end_pass(job, PASS_VISIBILITY);
    return status ? status : draw_masks(job);
}

static scaphe_status shade_surfaces(frame_job *job) {
    const render_frame *frame = job->frame;
    char defines[128];
    snprintf(defines, sizeof defines, "#define LIGHT_COUNT %zu\n%s%s%s%s", job->light_count,
             projection_define(job), frame->has_mirror ? "#define MIRROR\n" : "",
             frame->transparent ? "#define TRANSPARENT\n" : "",
             frame->data_colours ? "#define DATA_COLOURS\n" : "");
    scaphe_status status =
        use_program(&job->painter->programs, shade_vert, shade_frag, defines, job->error);
    if (status) {
        return status;
    }
    glBindTexture(GL_TEXTURE_2D, job->painter->drawn.textures[TEXTURE_SURFACES]);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D_ARRAY, job->painter->drawn.textures[TEXTURE_MASKS]);
    glActiveTexture(GL_TEXTURE0);
    set_state(false, false);
    draw_screen();
    return SCAPHE_OK;
}

// The reflection is drawn first, and the direct view then leaves the mirror's face as it is.
static scaphe_status draw_view(frame_job *job) {
    bool reflection_drawn = sees_reflection(job);
    scaphe_status status = draw_surfaces(job);
    bind_target(&job->painter->drawn, FRAMEBUFFER_COLOUR);
    if (job->in_mirror || reflection_drawn) {
        test_stencil(job->in_mirror ? GL_EQUAL : GL_NOTEQUAL, GL_KEEP);
    }
    if (!status) {
        status = shade_surfaces(job);
    }
    if (reflection_drawn) {
        glDisable(GL_STENCIL_TEST);
    }
    set_state(true, true);
    glDepthMask(GL_FALSE);
    if (!status) {
        status = draw_glass_meshes(job);
    }
    glDepthMask(GL_TRUE);
    glDisable(GL_STENCIL_TEST);
    end_pass(job, PASS_SHADING);
    return status;
}

static scaphe_status draw_blue_image(frame_job *job) {
    send_uniforms(job);
    return draw_blue_meshes(job);
}

static scaphe_status with_reflected_view(frame_job *job, scaphe_status (*draw)(frame_job *)) {
    view direct = job->seen;
    job->seen = reflect_view(&job->mirror, &direct);
    job->seen.eye = nearest_float_point(job->seen.eye);
    job->in_mirror = true;
    scaphe_status status = draw(job);
    job->seen = direct;
    job->in_mirror = false;
    return status;
}

static scaphe_status draw_reflection(frame_job *job) {
    send_uniforms(job);
    bind_target(&job->painter->drawn, FRAMEBUFFER_SURFACES);
    set_state(false, false);
    scaphe_status status = stamp_mirror(job);
    return status ? status : with_reflected_view(job, draw_view);
}

static scaphe_status draw_light_dots(frame_job *job) {
    scaphe_status status = use_program(&job->painter->programs, dot_vert, dot_frag, "", job->error);
    if (!status) {
        send_uniforms(job);
        glUniform1f(0, (float)job->frame->height / (float)job->frame->width);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)job->frame->light_count);
    }
    return status;
}

// Clears the depth where the mirror's face is seen, so that what stands behind it can be drawn.
static scaphe_status open_mirror(frame_job *job) {
    send_uniforms(job);
    test_stencil(GL_EQUAL, GL_KEEP);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthRange(0, 0);
    glDepthFunc(GL_ALWAYS);
    scaphe_status status = draw_mirror_face(job);
    glDepthFunc(GL_GREATER);
    glDepthRange(0, 1);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDisable(GL_STENCIL_TEST);
    return status;
}

static scaphe_status draw_overlays(frame_job *job) {
    unsigned overlays = job->frame->overlays;
    scaphe_status status = draw_method_overlays(job);
    bind_target(&job->painter->drawn, FRAMEBUFFER_COLOUR);
    set_state(true, true);
    if (!status && overlays & SHOW_REFLECTED && sees_reflection(job)) {
        status = open_mirror(job);
    }
    if (!status && overlays & SHOW_REFLECTED) {
        status = with_reflected_view(job, draw_blue_image);
    }
    if (!status && overlays & SHOW_LIGHTS) {
        status = draw_light_dots(job);
    }
    set_state(false, false);
    end_pass(job, PASS_SHADING);
    return status;
}

static scaphe_status draw_sample(frame_job *job) {
    scaphe_status status = sees_reflection(job) ? draw_reflection(job) : SCAPHE_OK;
    if (!status) {
        status = draw_view(job);
    }
    return status ? status : draw_overlays(job);
}

static scaphe_status convert(frame_job *job, target_texture from, target_framebuffer to,
                             const char *defines, float weight) {
    const targets *drawn = &job->painter->drawn;
    scaphe_status status =
        use_screen_program(&job->painter->programs, convert_frag, defines, job->error);
    if (!status) {
        bind_target(drawn, to);
        glBindTexture(GL_TEXTURE_2D, drawn->textures[from]);
        glUniform1f(0, weight);
        draw_screen();
    }
    end_pass(job, PASS_ANTIALIASING);
    return status;
}

// Each sample has a column and a row of the pixel to itself: they are a lattice whose step is near
// the golden ratio of their number, which spreads them evenly.
static void choose_jitter(int sample, int count, double jitter[2]) {
    int step = (int)(count * 0.618 + 0.5);
    for (int factor = 2; factor <= step; factor++) {
        if (step % factor == 0 && count % factor == 0) {
            step++;
            factor = 1;
        }
    }
    jitter[0] = (sample + 0.5) / count - 0.5;
    jitter[1] = ((sample * step + count / 2) % count + 0.5) / count - 0.5;
}

static scaphe_status draw_samples(frame_job *job) {
    scaphe_status status = SCAPHE_OK;
    for (; job->sample < job->sample_count && !status; job->sample++) {
        choose_jitter(job->sample, job->sample_count, job->seen.jitter);
        status = draw_sample(job);
        set_state(false, job->sample > 0);
        glBlendFunc(GL_ONE, GL_ONE);
        if (!status) {
            status =
                convert(job, TEXTURE_COLOUR, FRAMEBUFFER_SUM, "", 1 / (float)job->sample_count);
        }
        reset_state(job);
    }
    return status ? status : convert(job, TEXTURE_SUM, FRAMEBUFFER_COLOUR, "#define RESOLVE\n", 1);
}

static void copy_picture(const frame_job *job, GLuint framebuffer) {
    int width = job->frame->width;
    int height = job->frame->height;
    bind_target(&job->painter->drawn, FRAMEBUFFER_COLOUR);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

static scaphe_status draw_fxaa_pass(frame_job *job, bool find_edges) {
    scaphe_status status = use_screen_program(&job->painter->programs, fxaa_frag,
                                              find_edges ? "#define FIND_EDGES\n" : "", job->error);
    if (!status) {
        glUniform4f(0, 0.299F, 0.587F, 0.114F, -0.9F); // as if seen over a pale background
        glDepthMask(find_edges);
        glDepthFunc(find_edges ? GL_ALWAYS : GL_EQUAL);
        draw_screen();
    }
    return status;
}

static scaphe_status smooth_edges(frame_job *job, GLuint framebuffer) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindTexture(GL_TEXTURE_2D, job->painter->drawn.textures[TEXTURE_COLOUR]);
    set_state(true, false);
    scaphe_status status = draw_fxaa_pass(job, true);
    if (!status) {
        status = draw_fxaa_pass(job, false);
    }
    reset_state(job);
    return status;
}

// Leaves the picture's framebuffer bound: the given one, or else one of the renderer's own.
static scaphe_status draw_frame(frame_job *job, const GLuint *framebuffer) {
    scaphe_status status = begin_frame(job);
    if (!status) {
        status = job->sample_count > 1 ? draw_samples(job) : draw_sample(job);
    }
    if (!status && wants_fxaa(job->frame)) {
        status = smooth_edges(
            job, framebuffer ? *framebuffer : job->painter->drawn.framebuffers[FRAMEBUFFER_SMOOTH]);
    } else if (!status && framebuffer) {
        copy_picture(job, *framebuffer);
    }
    end_pass(job, PASS_ANTIALIASING);
    return status ? status : check_gl("drawing the picture", job->error);
}

scaphe_status render_to_framebuffer(renderer *painter, const render_frame *frame,
                                    uint32_t framebuffer, render_stats *stats,
                                    scaphe_error *error) {
    if (painter->software && painter->frames_drawn > 0) {
        find_solids(painter);
    }
    return draw_frame(&(frame_job){painter, frame, .live = true, .stats = stats, .error = error},
                      &framebuffer);
}

scaphe_status render_picture(renderer *painter, const render_frame *frame, picture *image,
                             render_stats *stats, scaphe_error *error) {
    *image = (picture){0};
    frame_job job = {painter, frame, .stats = stats, .error = error};
    scaphe_status status = draw_frame(&job, NULL);
    return status ? status : read_picture(&job, image);
}

scaphe_status render_mask(renderer *painter, const render_frame *frame, picture *mask,
                          render_stats *stats, scaphe_error *error) {
    *mask = (picture){0};
    if (frame->light_count == 0) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "a mask needs a light");
    }
    frame_job job = {painter, frame, .mask_only = true, .stats = stats, .error = error};
    scaphe_status status = begin_frame(&job);
    if (!status) {
        status = draw_surfaces(&job);
    }
    return status ? status : read_mask(&job, mask);
}
