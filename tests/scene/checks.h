// Writing model files in the scratch folder, and looking at what they load as.
#ifndef SCAPHE_TESTS_SCENE_CHECKS_H
#define SCAPHE_TESTS_SCENE_CHECKS_H

#include "../app/harness.h"
#include "app/command.h"
#include "core/vec3.h"
#include "scene/scene.h"

#define RUN_IN_SCRATCH_FOLDER(tests)                                                               \
    cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder)

// These return the path.
const char *write_bytes(const char *path, const void *bytes, size_t size);
const char *write_text(const char *path, const char *text);
const char *write_picture(const char *path, int channels, const uint8_t *two_by_two);

loaded_scene load_with(const char *path, scene_options options);
loaded_scene load(const char *path);

// The message must name the file as well.
void assert_unreadable(const char *path, const char *cause);

// In world coordinates.
vec3d corner_of(const scene_mesh *mesh, size_t copy, size_t corner);
double scene_area(const loaded_scene *scene);

// Loads the file, and frees it again.
void assert_shape(const char *path, size_t triangle_count, double area);
void assert_bounds(const loaded_scene *scene, vec3d low, vec3d high, double tolerance);

// `dictionary` is the header's, such as "'descr': '<f8', 'fortran_order': False, 'shape': (2, 3)".
const char *write_array(const char *path, const char *dictionary, const void *data, size_t size);

#endif
