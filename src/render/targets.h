// The textures and framebuffers that a frame is drawn into.
#ifndef SCAPHE_RENDER_TARGETS_H
#define SCAPHE_RENDER_TARGETS_H

#include "render/programs.h"
#include "render/render.h"

// A mirror doubles the lights.
enum { MAX_MASKS = 2 * RENDER_MAX_LIGHTS };

typedef enum target_texture {
    TEXTURE_SURFACES, // as shaders/packing.glsl says; zero where there is none
    TEXTURE_NORMALS,  // a view of those, which gives the normal as its first three components
    TEXTURE_MASKS,    // an array, with a layer for each light
    TEXTURE_DEPTH,
    TEXTURE_COLOUR, // sRGB, multiplied by alpha
    TEXTURE_SMOOTH, // the same, after anti-aliasing
    TEXTURE_SUM,    // of samples, in linear colour
    TEXTURE_COUNT,
} target_texture;

typedef enum target_framebuffer {
    FRAMEBUFFER_SURFACES, // these three have depth
    FRAMEBUFFER_COLOUR,
    FRAMEBUFFER_SMOOTH,
    FRAMEBUFFER_SUM,
    FRAMEBUFFER_MASK, // whichever bind_mask last chose
    FRAMEBUFFER_COUNT,
} target_framebuffer;

typedef struct target_needs {
    int width, height, mask_count;
    bool stencil, smooth, sum;
} target_needs;

typedef struct targets {
    target_needs made_for;
    GLuint textures[TEXTURE_COUNT];
    GLuint masks[MAX_MASKS]; // each a view of its layer
    GLuint framebuffers[FRAMEBUFFER_COUNT];
} targets;

// Keeps what there is if that will do.
scaphe_status targets_prepare(targets *drawn, const target_needs *needs, scaphe_error *error);
void targets_free(targets *drawn);

void bind_target(const targets *drawn, target_framebuffer which);
void bind_mask(const targets *drawn, size_t layer);

#endif
