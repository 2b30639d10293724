#include "render/exposure.h"

#include "scene/vector.h"

enum { SAMPLED_TRIANGLES = 256 }; // of each mesh

#define WELL_LIT_ALBEDO 0.6
#define CORRECTED_SHARE 0.7 // a dark scene still looks darker than a light one
#define LEAST_EXPOSURE 0.85
#define MOST_EXPOSURE 2.8

static const vec3d luminance_weights = {0.2126, 0.7152, 0.0722};

// The texture is read at the triangle's middle.
static double albedo_of(const scene_mesh *mesh, const uint32_t corners[3]) {
    const scene_material *material = &mesh->material;
    double albedo = vec3d_dot(vec3d_load_floats(material->base_colour), luminance_weights);
    if (mesh->colours) {
        albedo *=
            vec3d_dot(vec3d_load_floats(mesh->colours + 3 * (size_t)corners[0]), luminance_weights);
    }
    const scene_texture *texture = material->colour_texture;
    if (texture) {
        const uint32_t sizes[2] = {texture->width, texture->height};
        size_t texel[2];
        for (size_t i = 0; i < 2; i++) {
            double sum = 0;
            for (int corner = 0; corner < 3; corner++) {
                sum += mesh->uvs[2 * (size_t)corners[corner] + i] / 3.0;
            }
            texel[i] = (size_t)(unit_share(sum - floor(sum)) * (float)(sizes[i] - 1));
        }
        const uint8_t *rgba = texture->rgba + 4 * (texel[1] * texture->width + texel[0]);
        albedo *= pow(vec3d_dot((vec3d){rgba[0], rgba[1], rgba[2]}, luminance_weights) / 255, 2.2);
    }
    return albedo;
}

double scene_exposure(const loaded_scene *scene) {
    double total_area = 0;
    double reflected = 0;
    for (const scene_mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        size_t step = 1 + mesh->triangle_count / SAMPLED_TRIANGLES;
        double copies = mesh->placements ? (double)mesh->placement_count : 1;
        for (size_t t = 0; t < mesh->triangle_count && !mesh->material.glass && copies > 0;
             t += step) {
            vec3d corners[3];
            for (int i = 0; i < 3; i++) {
                corners[i] = position_at(mesh->positions, mesh->indices[3 * t + i]);
                corners[i] =
                    mesh->placements ? place_point(mesh->placements, corners[i]) : corners[i];
            }
            double area = vec3d_length(vec3d_triangle_normal(corners)) * (double)step * copies;
            total_area += area;
            reflected += area * albedo_of(mesh, mesh->indices + 3 * t);
        }
    }
    double exposure =
        reflected > 0 ? pow(WELL_LIT_ALBEDO * total_area / reflected, CORRECTED_SHARE) : 1;
    return fmin(fmax(exposure, LEAST_EXPOSURE), MOST_EXPOSURE);
}
