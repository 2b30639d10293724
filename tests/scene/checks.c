#include "checks.h"

#include "scene/vector.h"

#include <png.h>

const char *write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    assert_int_equal(fclose(stream), 0);
    return path;
}

const char *write_text(const char *path, const char *text) {
    return write_bytes(path, text, strlen(text));
}

const char *write_picture(const char *path, int channels, const uint8_t *two_by_two) {
    png_image image = {.version = PNG_IMAGE_VERSION, 2, 2, (png_uint_32)channels - 1};
    assert_true(png_image_write_to_file(&image, path, 0, two_by_two, 0, NULL));
    return path;
}

const char *write_array(const char *path, const char *dictionary, const void *data, size_t size) {
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    fprintf(stream, "\x93NUMPY\1%c%c%c{%-115s}\n", 0, 118, 0, dictionary);
    fwrite(data, 1, size, stream);
    assert_int_equal(fclose(stream), 0);
    return path;
}

loaded_scene load_with(const char *path, scene_options options) {
    loaded_scene scene;
    assert_ok(scene_load(&path, 1, &options, &scene, &error));
    return scene;
}

loaded_scene load(const char *path) {
    return load_with(path, (scene_options){0});
}

void assert_unreadable(const char *path, const char *cause) {
    loaded_scene scene;
    scaphe_error error = {0};
    if (scene_load(&path, 1, NULL, &scene, &error) != SCAPHE_BAD_ARGUMENT) {
        fail_test("%s was not refused for \"%s\"", path, cause);
    }
    assert_contains(error.message, cause);
    assert_contains(error.message, path);
    assert_int_equal(scene.mesh_count, 0);
}

vec3d corner_of(const scene_mesh *mesh, size_t copy, size_t corner) {
    vec3d position = position_at(mesh->positions, mesh->indices[corner]);
    return mesh->placements ? place_point(&mesh->placements[copy], position) : position;
}

double scene_area(const loaded_scene *scene) {
    double area = 0;
    for (const scene_mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        for (size_t copy = 0; copy < (mesh->placements ? mesh->placement_count : 1); copy++) {
            for (size_t i = 0; i < 3 * mesh->triangle_count; i += 3) {
                vec3d corners[] = {corner_of(mesh, copy, i), corner_of(mesh, copy, i + 1),
                                   corner_of(mesh, copy, i + 2)};
                area += vec3d_length(vec3d_triangle_normal(corners)) / 2;
            }
        }
    }
    return area;
}

void assert_shape(const char *path, size_t triangle_count, double area) {
    loaded_scene scene = load(path);
    if (scene_triangle_count(&scene) != triangle_count ||
        !(fabs(scene_area(&scene) - area) <= 1e-6 * area)) {
        fail_test("%zu triangles of area %g, not %zu of %g, in:\n%.300s",
                  scene_triangle_count(&scene), scene_area(&scene), triangle_count, area,
                  read_whole_file(path, NULL));
    }
    scene_free(&scene);
}

void assert_bounds(const loaded_scene *scene, vec3d low, vec3d high, double tolerance) {
    assert_near(vec3d_length(vec3d_sub(vec3d_load(scene->bounds.low), low)), 0, tolerance);
    assert_near(vec3d_length(vec3d_sub(vec3d_load(scene->bounds.high), high)), 0, tolerance);
}
