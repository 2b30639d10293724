// A scene's textures on the GPU, each sent once.
#ifndef SCAPHE_RENDER_TEXTURES_H
#define SCAPHE_RENDER_TEXTURES_H

#include "render/programs.h"
#include "scene/scene.h"

typedef struct texture_cache {
    struct cached_texture *first;
    GLuint samplers[2][3][3]; // by whether nearest, and by the wrap of u and of v
} texture_cache;

// The texture is mipmapped, and its colours are still in sRGB when sampled: software drivers filter
// plain bytes far faster. A NULL source gives 0.
scaphe_status find_texture(texture_cache *cache, const scene_texture *source, GLuint *name,
                           scaphe_error *error);

// Trilinear, or for the nearest texel of the first level.
GLuint find_sampler(texture_cache *cache, const scene_material *material, bool nearest);

void texture_cache_free(texture_cache *cache);

#endif
