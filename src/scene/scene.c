#include "scene/loader.h"

#include "scene/bounds.h"
#include "scene/normals.h"
#include "scene/printable.h"
#include "scene/rig.h"
#include "scene/texture.h"
#include "scene/vector.h"

#include <stdlib.h>

enum { MOST_WARNINGS_PER_FILE = 20, COARSEST_MODEL_PLACE = -5 };

void *append_item(void *address_of_items, size_t *count, size_t item_size) {
    char *items;
    memcpy(&items, address_of_items, sizeof items);
    if (!(*count & (*count - 1))) { // the room doubles at each power of two
        items = realloc(items, (*count ? 2 * *count : 1) * item_size);
        if (!items) {
            return NULL;
        }
        memcpy(address_of_items, &items, sizeof items);
    }
    return memset(items + (*count)++ * item_size, 0, item_size);
}

void warn(loader *load, const char *format, ...) {
    loaded_scene *scene = load->scene;
    size_t earlier = scene->warning_count - load->first_warning;
    char cause[400] = "further warnings are left out";
    if (earlier < MOST_WARNINGS_PER_FILE) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(cause, sizeof cause, format, arguments);
        va_end(arguments);
    }
    char *line;
    if (earlier > MOST_WARNINGS_PER_FILE || asprintf(&line, "%s: %s", load->file.path, cause) < 0) {
        return;
    }
    make_printable(line);
    bool repeated = false;
    for (size_t i = load->first_warning; i < scene->warning_count; i++) {
        repeated |= !strcmp(scene->warnings[i], line);
    }
    char **slot = repeated ? NULL : APPEND(scene->warnings, scene->warning_count);
    if (slot) {
        *slot = line;
    } else {
        free(line);
    }
}

scene_mesh *append_mesh(loader *load, span name, const scene_material *material) {
    scene_mesh *mesh = APPEND(load->scene->meshes, load->scene->mesh_count);
    if (!mesh) {
        return NULL;
    }
    mesh->material = *material;
    mesh->name = span_length(name)
                     ? strndup(name.begin,
                               span_length(name) < LONGEST_NAME ? span_length(name) : LONGEST_NAME)
                     : strdup(base_name(load->file.path));
    return mesh->name ? mesh : NULL;
}

scaphe_status check_limits(const loader *load, size_t vertex_count, size_t triangle_count) {
    if (triangle_count > SCENE_MAX_TRIANGLES ||
        triangle_count + load->triangle_count > SCENE_MAX_TRIANGLES) {
        return bad_file(&load->file, "a scene may have at most %d triangles", SCENE_MAX_TRIANGLES);
    }
    if (vertex_count > SCENE_MAX_VERTICES ||
        vertex_count + load->vertex_count > SCENE_MAX_VERTICES) {
        return bad_file(&load->file, "a scene may have at most %d vertices", SCENE_MAX_VERTICES);
    }
    return SCAPHE_OK;
}

void note_rounding(loader *load, const digit_tally *tally) {
    load->scene->rounded_to =
        max_double(load->scene->rounded_to, tally_step(tally, COARSEST_MODEL_PLACE));
}

float linear_from_srgb(double value) {
    float share = unit_share(value);
    return share <= 0.04045F ? share / 12.92F : powf((share + 0.055F) / 1.055F, 2.4F);
}

scene_material scene_default_material(void) {
    return (scene_material){.base_colour = {0.7F, 0.7F, 0.7F},
                            .specular = {0.04F, 0.04F, 0.04F},
                            .roughness = 0.7F,
                            .cutoff = 0.5F,
                            .opacity = 1};
}

static scaphe_status read_any_format(loader *load) {
    const input *file = &load->file;
    if (!input_size(file)) {
        return bad_file(file, "the file is empty");
    }
    if (input_starts_with(file, "version https://git-lfs")) {
        return bad_file(file, "this is a Git LFS pointer, not the model; run 'git lfs pull'");
    }
    static const struct {
        const char *ending;
        scaphe_status (*read)(loader *load);
    } formats[] = {{".obj", read_obj},
                   {".ply", read_ply},
                   {".stl", read_stl},
                   {".gltf", read_gltf},
                   {".glb", read_gltf}};
    const char *ending = strrchr(file->path, '.');
    for (size_t i = 0; ending && i < sizeof formats / sizeof *formats; i++) {
        if (!strcasecmp(ending, formats[i].ending)) {
            return formats[i].read(load);
        }
    }
    return bad_file(file, "a model's name must end in .obj, .ply, .stl, .gltf or .glb");
}

scaphe_status load_model(loader *load) {
    loaded_scene *scene = load->scene;
    load->first_mesh = scene->mesh_count;
    load->first_warning = scene->warning_count;
    scaphe_status status = read_any_format(load);
    if (!status && scene->mesh_count == load->first_mesh) {
        status = bad_file(&load->file, "the file holds no faces");
    }
    if (!status) {
        status = decode_textures(load);
    }
    free_texture_requests(load);
    bool smooth = load->options.smooth_normals && !load->options.shadows_only;
    for (size_t i = load->first_mesh; !status && i < scene->mesh_count; i++) {
        scene_mesh *mesh = &scene->meshes[i];
        load->vertex_count += mesh->vertex_count;
        load->triangle_count += mesh->triangle_count;
        if (smooth && !mesh->normals && !mesh->animated &&
            !make_smooth_normals(load->options.tracer, mesh)) {
            status = no_memory(&load->file);
        }
    }
    return status;
}

scaphe_status scene_load(const char *const *paths, size_t path_count, const scene_options *options,
                         loaded_scene *scene, scaphe_error *error) {
    *scene = (loaded_scene){0};
    loader load = {.scene = scene, .options = options ? *options : (scene_options){0}};
    scaphe_status status = SCAPHE_OK;
    for (size_t i = 0; !status && i < path_count; i++) {
        status = input_open(&load.file, paths[i], error);
        status = status ? status : load_model(&load);
        input_close(&load.file);
    }
    if (!status && load.options.animation && !scene->rigs) {
        status = failure(error, SCAPHE_BAD_ARGUMENT, "no model has an animation");
    }
    if (status) {
        scene_free(scene);
        return status;
    }
    measure_bounds(scene);
    return SCAPHE_OK;
}

void free_mesh(scene_mesh *mesh) {
    free(mesh->name);
    free(mesh->positions);
    free(mesh->normals);
    free(mesh->uvs);
    free(mesh->colours);
    free(mesh->indices);
    free(mesh->placements);
}

void scene_free(loaded_scene *scene) {
    for (size_t i = 0; i < scene->mesh_count; i++) {
        free_mesh(&scene->meshes[i]);
    }
    for (size_t i = 0; i < scene->texture_count; i++) {
        free(scene->textures[i]->rgba);
        free(scene->textures[i]);
    }
    for (size_t i = 0; i < scene->camera_count; i++) {
        free(scene->cameras[i].name);
    }
    for (size_t i = 0; i < scene->light_count; i++) {
        free(scene->lights[i].name);
    }
    for (size_t i = 0; i < scene->warning_count; i++) {
        free(scene->warnings[i]);
    }
    free(scene->meshes);
    free((void *)scene->textures);
    free(scene->cameras);
    free(scene->lights);
    free((void *)scene->warnings);
    free_rigs(scene->rigs);
    *scene = (loaded_scene){0};
}

static void *copy_if_any(const void *items, size_t count, size_t item_size, bool *complete) {
    void *copy = items ? allocate_copy(items, count, item_size) : NULL;
    *complete &= copy || !items;
    return copy;
}

scaphe_status scene_add_mesh(loaded_scene *scene, const scene_mesh *mesh, scaphe_error *error) {
    scene_mesh copy = *mesh;
    copy.name = strdup(mesh->name ? mesh->name : "");
    bool complete = copy.name;
    copy.positions = copy_if_any(mesh->positions, mesh->vertex_count, sizeof(double[3]), &complete);
    copy.normals = copy_if_any(mesh->normals, mesh->vertex_count, sizeof(float[3]), &complete);
    copy.uvs = copy_if_any(mesh->uvs, mesh->vertex_count, sizeof(float[2]), &complete);
    copy.colours = copy_if_any(mesh->colours, mesh->vertex_count, sizeof(float[3]), &complete);
    copy.indices = copy_if_any(mesh->indices, mesh->triangle_count, sizeof(uint32_t[3]), &complete);
    copy.placements =
        copy_if_any(mesh->placements, mesh->placement_count, sizeof(scaphe_placement), &complete);
    scene_mesh *slot = complete ? APPEND(scene->meshes, scene->mesh_count) : NULL;
    if (!slot) {
        free_mesh(&copy);
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory");
    }
    *slot = copy;
    if (scene->mesh_count == 1) {
        scene->bounds = empty_bounds();
    }
    widen_by_mesh(&scene->bounds, slot);
    return SCAPHE_OK;
}

size_t scene_triangle_count(const loaded_scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        const scene_mesh *mesh = &scene->meshes[i];
        count += mesh->triangle_count * (mesh->placements ? mesh->placement_count : 1);
    }
    return count;
}
