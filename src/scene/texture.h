// Textures are asked for while a model is read, and then decoded side by side.
#ifndef SCAPHE_SCENE_TEXTURE_H
#define SCAPHE_SCENE_TEXTURE_H

#include "scene/loader.h"

typedef enum texture_use {
    TEXTURE_PLAIN,
    TEXTURE_MASK,      // if the picture has no alpha, its brightness stands in
    TEXTURE_CLEARNESS, // alpha is the opposite of red
    TEXTURE_USE_COUNT,
} texture_use;

// These give a texture for materials to point to, whose texels come later. The first looks for a
// file that another names; if there is none, it warns and gives NULL. The second copies the bytes.
scaphe_status request_texture_file(loader *load, const char *referring_path, span name,
                                   texture_use use, const scene_texture **texture);
scaphe_status request_texture_bytes(loader *load, span bytes, const char *name, texture_use use,
                                    const scene_texture **texture);

// Decodes those that this file's meshes use, and drops cut-outs that have no holes.
scaphe_status decode_textures(loader *load);
void free_texture_requests(loader *load);

#endif
