#include "render/textures.h"

#include "render/context.h"

#include <math.h>
#include <stdlib.h>

typedef struct cached_texture {
    struct cached_texture *next;
    const scene_texture *source;
    GLuint name;
} cached_texture;

// Averages squares, which is close to averaging in linear colour.
static void halve(const scene_texture *large, scene_texture *small) {
    size_t next_column = large->width > 1 ? 4 : 0;
    size_t next_row = large->height > 1 ? 4 * (size_t)large->width : 0;
    for (size_t y = 0; y < small->height; y++) {
        const uint8_t *restrict from = large->rgba + 2 * y * next_row;
        uint8_t *restrict to = small->rgba + y * small->width * 4;
        for (size_t x = 0; x < small->width; x++, from += 8, to += 4) {
            for (size_t c = 0; c < 4; c++) {
                const int texels[4] = {from[c], from[c + next_column], from[c + next_row],
                                       from[c + next_row + next_column]};
                int sum = texels[0] * texels[0] + texels[1] * texels[1] + texels[2] * texels[2] +
                          texels[3] * texels[3];
                to[c] = (uint8_t)(0.5F * (sqrtf((float)sum) + 1));
            }
        }
    }
}

static scene_texture next_level(const scene_texture *level, uint8_t *memory) {
    return (scene_texture){memory, level->width > 1 ? level->width / 2 : 1,
                           level->height > 1 ? level->height / 2 : 1};
}

static scaphe_status upload(const scene_texture *source, scaphe_error *error) {
    // Each level is at most half the size of the one before, so all of them fit.
    uint8_t *scratch = malloc((size_t)source->width * source->height * 4);
    if (!scratch) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for a %ux%u texture",
                       source->width, source->height);
    }
    int count = 1 + (int)log2(fmax(source->width, source->height));
    glTexStorage2D(GL_TEXTURE_2D, count, GL_RGBA8, (int)source->width, (int)source->height);
    scene_texture level = *source;
    uint8_t *unused = scratch;
    for (int index = 0; index < count; index++) {
        if (index > 0) {
            scene_texture smaller = next_level(&level, unused);
            halve(&level, &smaller);
            unused += (size_t)smaller.width * smaller.height * 4;
            level = smaller;
        }
        glTexSubImage2D(GL_TEXTURE_2D, index, 0, 0, (int)level.width, (int)level.height, GL_RGBA,
                        GL_UNSIGNED_BYTE, level.rgba);
    }
    free(scratch);
    return check_gl("loading a texture", error);
}

scaphe_status find_texture(texture_cache *cache, const scene_texture *source, GLuint *name,
                           scaphe_error *error) {
    *name = 0;
    if (!source) {
        return SCAPHE_OK;
    }
    cached_texture *texture = cache->first;
    while (texture && texture->source != source) {
        texture = texture->next;
    }
    if (!texture) {
        texture = malloc(sizeof *texture);
        if (!texture) {
            return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory");
        }
        *texture = (cached_texture){cache->first, source};
        glGenTextures(1, &texture->name);
        glBindTexture(GL_TEXTURE_2D, texture->name);
        scaphe_status status = upload(source, error);
        if (status) {
            glDeleteTextures(1, &texture->name);
            free(texture);
            return status;
        }
        cache->first = texture;
    }
    *name = texture->name;
    return SCAPHE_OK;
}

GLuint find_sampler(texture_cache *cache, const scene_material *material, bool nearest) {
    static const GLint wraps[] = {[SCAPHE_WRAP_REPEAT] = GL_REPEAT,
                                  [SCAPHE_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [SCAPHE_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    GLuint *sampler = &cache->samplers[nearest][material->wrap_u][material->wrap_v];
    if (!*sampler) {
        glGenSamplers(1, sampler);
        glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, wraps[material->wrap_u]);
        glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, wraps[material->wrap_v]);
        glSamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
        glSamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER,
                            nearest ? GL_NEAREST : GL_LINEAR_MIPMAP_LINEAR);
        if (!nearest && !gl_is_software() &&
            epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
            glSamplerParameterf(*sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
        }
    }
    return *sampler;
}

void texture_cache_free(texture_cache *cache) {
    glDeleteSamplers(sizeof cache->samplers / sizeof(GLuint), (GLuint *)cache->samplers);
    while (cache->first) {
        cached_texture *texture = cache->first;
        cache->first = texture->next;
        glDeleteTextures(1, &texture->name);
        free(texture);
    }
}
