#include "target.h"

#include "scene/edges.h"
#include "scene/mtl.h"
#include "scene/points.h"
#include "scene/table.h"
#include "scene/vector.h"

#include <stdlib.h>

#define REQUIRE(condition) require(condition, #condition)

static void require(bool holds, const char *condition) {
    if (!holds) {
        fprintf(stderr, "a reader broke its promise: %s\n", condition);
        abort();
    }
}

static void check_meshes(const loaded_scene *scene) {
    for (const scene_mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        REQUIRE(mesh->triangle_count && mesh->name && !mesh->uvs == !has_texture(&mesh->material));
        for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
            REQUIRE(mesh->indices[i] < mesh->vertex_count);
        }
        for (size_t i = 0; i < 3 * mesh->vertex_count; i++) {
            REQUIRE(is_coordinate(mesh->positions[i]));
            REQUIRE(!mesh->normals || fabsf(mesh->normals[i]) < 1.001F);
            REQUIRE(!mesh->colours || (mesh->colours[i] >= 0 && mesh->colours[i] < 1.001F));
            REQUIRE(!mesh->uvs || isfinite(mesh->uvs[i * 2 / 3]));
        }
    }
}

static scaphe_status read_model(input *file, bool shadows_only) {
    loaded_scene scene = {0};
    loader load = {*file, &scene, {.shadows_only = shadows_only, true, !shadows_only}};
    scaphe_status status = load_model(&load);
    *file = load.file;
    if (!status) {
        check_meshes(&scene);
        REQUIRE(!count_edges(NULL, &scene, &(edge_census){0}, NULL));
        status = scene_pose(&scene, scene.duration / 3, file->error);
    }
    if (!status) {
        check_meshes(&scene);
    }
    scene_free(&scene);
    return status;
}

static scaphe_status read_points(input *file) {
    table rows = {*file};
    scaphe_receivers receivers = {0};
    scaphe_status status = table_find_layout(&rows);
    status = status ? status : points_from_table(&rows, NULL, &receivers);
    const scaphe_points *points = &receivers.positions;
    for (size_t i = 0; !status && i < points->count; i++) {
        scalar_type type = points->type == SCAPHE_FLOAT32 ? SCALAR_FLOAT32 : SCALAR_FLOAT64;
        REQUIRE(is_coordinate(
            load_scalar((const char *)points->data + i * points->stride, type, false)));
    }
    table_close(&rows);
    *file = rows.file;
    return status;
}

static scaphe_status read_materials(input *file) {
    material_library library = {0};
    scaphe_status status = parse_mtl(file, &library);
    sort_materials(&library);
    free_library(&library);
    return status;
}

scaphe_status read_untrusted(const char *path, const void *bytes, size_t size,
                             scaphe_error *error) {
    char *copy = calloc(size + INPUT_PADDING, 1);
    REQUIRE(copy);
    input file = {path, error, memcpy(copy, bytes, size), copy + size, copy};
    const char *ending = strrchr(path, '.');
    scaphe_status status = !strcmp(ending, ".mtl") ? read_materials(&file)
                           : !strcmp(ending, ".csv") || !strcmp(ending, ".npy")
                               ? read_points(&file)
                               : read_model(&file, size % 3 == 1);
    input_close(&file);
    REQUIRE(!status || (error->status == status && strstr(error->message, path) &&
                        !strpbrk(error->message, "\n\r\x1B")));
    return status;
}
