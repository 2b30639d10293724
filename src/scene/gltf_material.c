#include "scene/gltf_material.h"

#include "scene/texture.h"
#include "scene/vector.h"

#include <stdlib.h>

enum { GL_CLAMP_TO_EDGE = 33071, GL_MIRRORED_REPEAT = 33648 };

static const scene_texture *request_image(gltf_document *document, size_t index, texture_use use) {
    loader *load = document->load;
    const json_t *image = json_array_get(gltf_list(document, "images"), index);
    const char *uri = gltf_text(document, image, "uri");
    bool is_data = true;
    span bytes = *uri ? gltf_decode_uri(document, uri, &is_data) : gltf_view(document, image, NULL);
    const scene_texture *texture = NULL;
    char name[32];
    snprintf(name, sizeof name, "image %zu", index);
    if (gltf_spend(document, span_length(bytes), 1)) {
        document->status = is_data
                               ? request_texture_bytes(load, bytes, name, use, &texture)
                               : request_texture_file(load, load->file.path, bytes, use, &texture);
    }
    if (*uri) {
        free((void *)bytes.begin);
    }
    return texture;
}

static scaphe_wrap read_wrap(gltf_document *document, const json_t *sampler, const char *key) {
    size_t code = gltf_count(document, sampler, key, 0);
    return code == GL_CLAMP_TO_EDGE     ? SCAPHE_WRAP_CLAMP
           : code == GL_MIRRORED_REPEAT ? SCAPHE_WRAP_MIRROR
                                        : SCAPHE_WRAP_REPEAT;
}

// Also sets how the material's textures are laid on, which they all share.
static const scene_texture *read_texture(gltf_document *document, const json_t *reference,
                                         texture_use use, gltf_image *images,
                                         gltf_material *result) {
    const json_t *texture = gltf_follow(document, reference, "index", "textures");
    size_t index = gltf_index(document, json_object_get(texture, "source"),
                              gltf_list(document, "images"), "images");
    if (index == GLTF_NONE) {
        if (texture) {
            warn(document->load, "a texture is left out, as it has no PNG or JPEG form");
        }
        return NULL;
    }
    const json_t *sampler = gltf_follow(document, texture, "sampler", "samplers");
    result->material.wrap_u = read_wrap(document, sampler, "wrapS");
    result->material.wrap_v = read_wrap(document, sampler, "wrapT");

    const json_t *transform = gltf_extension(document, reference, "KHR_texture_transform");
    double offset[2] = {0, 0}, scale[2] = {1, 1},
           angle = gltf_number(document, transform, "rotation", 0);
    gltf_numbers(document, transform, "offset", offset, 2);
    gltf_numbers(document, transform, "scale", scale, 2);
    double map[2][3] = {{scale[0] * cos(angle), scale[1] * sin(angle), offset[0]},
                        {-scale[0] * sin(angle), scale[1] * cos(angle), offset[1]}};
    memcpy(result->uv_map, map, sizeof map);
    result->uv_set =
        gltf_count(document, transform, "texCoord", gltf_count(document, reference, "texCoord", 0));

    gltf_image *image = &images[index];
    if (!image->requested[use]) {
        image->requested[use] = true;
        image->textures[use] = request_image(document, index, use);
    }
    return image->textures[use];
}

// A factor that a texture scales says little by itself, so the surface is then taken as plain.
static void read_finish(gltf_document *document, const json_t *json, const json_t *pbr,
                        scene_material *material) {
    bool varies = !pbr || json_object_get(pbr, "metallicRoughnessTexture");
    double metallic = varies ? 0 : unit_share(gltf_number(document, pbr, "metallicFactor", 1));
    double roughness = gltf_number(document, pbr, "roughnessFactor", 1);
    material->roughness = unit_share(varies ? roughness * material->roughness : roughness);
    double emission[3] = {0};
    if (!json_object_get(json, "emissiveTexture")) {
        gltf_numbers(document, json, "emissiveFactor", emission, 3);
    }
    for (int i = 0; i < 3; i++) {
        double tint = material->base_colour[i] * (material->colour_texture ? 0.3 : 1);
        material->specular[i] += (float)(metallic * (tint - material->specular[i]));
        material->emission[i] = unit_share(emission[i]);
    }
}

static void make_glass(scene_material *material, double opacity) {
    material->glass = true;
    material->opacity = unit_share(opacity);
}

gltf_material gltf_read_material(gltf_document *document, const json_t *json, gltf_image *images) {
    gltf_material result = {scene_default_material()};
    scene_material *material = &result.material;
    if (!json) {
        return result;
    }
    const json_t *pbr = gltf_member(document, json, "pbrMetallicRoughness", JSON_OBJECT);
    const json_t *older = gltf_extension(document, json, "KHR_materials_pbrSpecularGlossiness");
    double colour[4] = {1, 1, 1, 1};
    gltf_numbers(document, older ? older : pbr, older ? "diffuseFactor" : "baseColorFactor", colour,
                 4);
    const json_t *picture = gltf_member(document, older ? older : pbr,
                                        older ? "diffuseTexture" : "baseColorTexture", JSON_OBJECT);
    for (int i = 0; i < 3; i++) {
        material->base_colour[i] = unit_share(colour[i]);
    }
    if (!document->load->options.shadows_only) {
        material->colour_texture = read_texture(document, picture, TEXTURE_PLAIN, images, &result);
    }
    read_finish(document, json, older ? NULL : pbr, material);
    material->one_sided = !json_is_true(json_object_get(json, "doubleSided"));

    const char *mode = gltf_text(document, json, "alphaMode");
    bool blend = !strcmp(mode, "BLEND"), mask = !strcmp(mode, "MASK");
    double alpha = unit_share(colour[3]);
    double cutoff = mask ? gltf_number(document, json, "alphaCutoff", 0.5) : blend ? 0.5 : 0;
    const json_t *clear = gltf_extension(document, json, "KHR_materials_transmission");
    const json_t *panes = gltf_member(document, clear, "transmissionTexture", JSON_OBJECT);
    double transmission = gltf_number(document, clear, "transmissionFactor", 0);
    if (alpha < cutoff || (blend && alpha == cutoff)) {
        make_glass(material, blend ? alpha : 0);
    } else if (transmission >= 0.5 && !panes) {
        make_glass(material, 1 - 0.85 * transmission);
    } else if (transmission >= 0.5) {
        material->cutout_texture =
            read_texture(document, panes, TEXTURE_CLEARNESS, images, &result);
    } else if (cutoff > 0) {
        material->cutoff = (float)max_double(cutoff / alpha, 1e-6);
        material->cutout_texture = read_texture(document, picture, TEXTURE_PLAIN, images, &result);
    }
    return result;
}
