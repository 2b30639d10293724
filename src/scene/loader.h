// What the readers of each format share.
#ifndef SCAPHE_SCENE_LOADER_H
#define SCAPHE_SCENE_LOADER_H

#include "scene/array.h"
#include "scene/scene.h"
#include "scene/text.h"

enum { LONGEST_NAME = 1000 }; // longer ones are cut

typedef struct loader {
    input file;
    loaded_scene *scene;
    scene_options options;
    size_t first_mesh, first_warning;                 // of this file, in the scene
    size_t vertex_count, triangle_count, texel_count; // of the earlier files
    array texture_requests;
} loader;

// Adds the model in an open file to the scene, whatever its format.
scaphe_status load_model(loader *load);

scaphe_status read_obj(loader *load);
scaphe_status read_ply(loader *load);
scaphe_status read_stl(loader *load);
scaphe_status read_gltf(loader *load);

PRINTF_LIKE(2, 3) void warn(loader *load, const char *format, ...);

// Adds a zeroed item to one of the scene's lists, or gives NULL: APPEND(scene->lights, count).
#define APPEND(items, count) append_item(&(items), &(count), sizeof(__typeof__(*(items))))
void *append_item(void *address_of_items, size_t *count, size_t item_size);

// Adds a mesh with no geometry yet. An empty name means the file's.
scene_mesh *append_mesh(loader *load, span name, const scene_material *material);

void free_mesh(scene_mesh *mesh);

// Fails if that many more would be too many for the scene.
scaphe_status check_limits(const loader *load, size_t vertex_count, size_t triangle_count);

// Notes what the digits of a text file's coordinates say about their rounding.
void note_rounding(loader *load, const digit_tally *tally);

static inline bool has_texture(const scene_material *material) {
    return material->colour_texture || material->cutout_texture;
}

// For a surface whose colour comes from its texture or its vertices alone.
static inline void whiten(scene_material *material) {
    material->base_colour[0] = material->base_colour[1] = material->base_colour[2] = 1;
}

float linear_from_srgb(double value);

#endif
