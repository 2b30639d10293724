#include "render/targets.h"

#include <string.h>

static void set_filter(GLenum kind, GLint filter) {
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(kind, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(kind, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

static void make_texture(targets *drawn, target_texture which, GLenum format) {
    glBindTexture(GL_TEXTURE_2D, drawn->textures[which]);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, drawn->made_for.width, drawn->made_for.height);
    set_filter(GL_TEXTURE_2D, which == TEXTURE_COLOUR ? GL_LINEAR : GL_NEAREST);
}

static void attach(const targets *drawn, GLenum attachment, target_texture which) {
    glFramebufferTexture(GL_FRAMEBUFFER, attachment, drawn->textures[which], 0);
}

static void make_colour_target(targets *drawn, target_framebuffer framebuffer,
                               target_texture texture, GLenum format) {
    make_texture(drawn, texture, format);
    bind_target(drawn, framebuffer);
    attach(drawn, GL_COLOR_ATTACHMENT0, texture);
}

static void make_masks(targets *drawn) {
    const target_needs *needs = &drawn->made_for;
    glBindTexture(GL_TEXTURE_2D_ARRAY, drawn->textures[TEXTURE_MASKS]);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_R8, needs->width, needs->height, needs->mask_count);
    set_filter(GL_TEXTURE_2D_ARRAY, GL_NEAREST);
    glGenTextures(needs->mask_count, drawn->masks);
    for (int layer = 0; layer < needs->mask_count; layer++) {
        glTextureView(drawn->masks[layer], GL_TEXTURE_2D, drawn->textures[TEXTURE_MASKS], GL_R8, 0,
                      1, layer, 1);
    }
}

static void make_normal_view(const targets *drawn) {
    GLuint normals = drawn->textures[TEXTURE_NORMALS];
    glTextureView(normals, GL_TEXTURE_2D, drawn->textures[TEXTURE_SURFACES], GL_RGBA32F, 0, 1, 0,
                  1);
    glBindTexture(GL_TEXTURE_2D, normals);
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA,
                     (GLint[]){GL_GREEN, GL_BLUE, GL_ALPHA, GL_ZERO});
}

static scaphe_status make_targets(targets *drawn, scaphe_error *error) {
    const target_needs *needs = &drawn->made_for;
    GLenum depth = needs->stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
    glGenTextures(TEXTURE_COUNT, drawn->textures);
    glGenFramebuffers(FRAMEBUFFER_COUNT, drawn->framebuffers);
    make_masks(drawn);
    make_texture(drawn, TEXTURE_DEPTH,
                 needs->stencil ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F);
    make_colour_target(drawn, FRAMEBUFFER_COLOUR, TEXTURE_COLOUR, GL_RGBA8);
    attach(drawn, depth, TEXTURE_DEPTH);
    if (needs->smooth) {
        make_colour_target(drawn, FRAMEBUFFER_SMOOTH, TEXTURE_SMOOTH, GL_RGBA8);
        attach(drawn, depth, TEXTURE_DEPTH);
    }
    if (needs->sum) {
        make_colour_target(drawn, FRAMEBUFFER_SUM, TEXTURE_SUM, GL_RGBA32F);
    }
    make_colour_target(drawn, FRAMEBUFFER_SURFACES, TEXTURE_SURFACES, GL_RGBA32F);
    attach(drawn, depth, TEXTURE_DEPTH);
    make_normal_view(drawn);
    scaphe_status status = check_gl("making room for the picture", error);
    if (!status && glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return failure(error, SCAPHE_UNSUPPORTED, "the OpenGL driver cannot draw a %dx%d picture",
                       needs->width, needs->height);
    }
    return status;
}

scaphe_status targets_prepare(targets *drawn, const target_needs *needs, scaphe_error *error) {
    const target_needs *has = &drawn->made_for;
    if (has->width == needs->width && has->height == needs->height &&
        has->mask_count >= needs->mask_count && has->stencil == needs->stencil &&
        has->smooth >= needs->smooth && has->sum >= needs->sum) {
        return SCAPHE_OK;
    }
    targets_free(drawn);
    drawn->made_for = *needs;
    scaphe_status status = make_targets(drawn, error);
    if (status) {
        targets_free(drawn);
    }
    return status;
}

void targets_free(targets *drawn) {
    glDeleteFramebuffers(FRAMEBUFFER_COUNT, drawn->framebuffers);
    glDeleteTextures(MAX_MASKS, drawn->masks);
    glDeleteTextures(TEXTURE_COUNT, drawn->textures);
    memset(drawn, 0, sizeof *drawn);
}

void bind_target(const targets *drawn, target_framebuffer which) {
    glBindFramebuffer(GL_FRAMEBUFFER, drawn->framebuffers[which]);
}

void bind_mask(const targets *drawn, size_t layer) {
    bind_target(drawn, FRAMEBUFFER_MASK);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, drawn->masks[layer], 0);
}
