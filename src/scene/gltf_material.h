// glTF materials, as scene materials.
#ifndef SCAPHE_SCENE_GLTF_MATERIAL_H
#define SCAPHE_SCENE_GLTF_MATERIAL_H

#include "scene/gltf_document.h"
#include "scene/texture.h"

typedef struct gltf_material {
    scene_material material;
    size_t uv_set;
    double uv_map[2][3]; // affine, by rows
} gltf_material;

// For each of the file's images and each texture_use: what was asked for. Start with zeros.
typedef struct gltf_image {
    const scene_texture *textures[TEXTURE_USE_COUNT];
    bool requested[TEXTURE_USE_COUNT];
} gltf_image;

// `json` may be NULL. `images` has one item for each of the file's.
gltf_material gltf_read_material(gltf_document *document, const json_t *json, gltf_image *images);

#endif
