#include "app/sun/rounding.h"

#include "scene/vector.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    MAX_SAMPLED_VERTICES = 1024,
    MAX_SAMPLED_TRIANGLES = 1024,
    FEWEST_DECIMALS = 3,
    MOST_DECIMALS = 9,
    SMALLEST_SURVEY = 5, // a smaller model has details of a hundredth
};

// The value of a number's last digit. It is 0 for a short number, which was chosen and not rounded.
static double last_place(double number) {
    double scale = 1;
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++) {
        if (round(number * scale) / scale == number) {
            return decimals < FEWEST_DECIMALS ? 0 : 1 / scale;
        }
        if (decimals >= FEWEST_DECIMALS && (float)number == number) {
            return fabs(number) * FLT_EPSILON;
        }
        scale *= 10;
    }
    return 0;
}

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static bool has_two_decimals(double number) {
    return round(number * 100) / 100 == number && round(number * 10) / 10 != number;
}

// Two decimals were typed, unless they abound in faces that follow no axis, as in a survey.
static bool is_rounded_to_hundredths(const loaded_scene *scene) {
    size_t stride = scene_triangle_count(scene) / MAX_SAMPLED_TRIANGLES + 1;
    size_t sampled = 0, oblique = 0, hundredths = 0, triangle = 0;
    for (const scene_mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        for (; triangle < mesh->triangle_count; triangle += stride, sampled++) {
            vec3d corners[3];
            for (size_t i = 0; i < 3; i++) {
                vec3d at = corners[i] =
                    position_at(mesh->positions, mesh->indices[3 * triangle + i]);
                hundredths +=
                    has_two_decimals(at.x) + has_two_decimals(at.y) + has_two_decimals(at.z);
            }
            vec3d normal = vec3d_triangle_normal(corners);
            oblique += (normal.x != 0) + (normal.y != 0) + (normal.z != 0) > 1;
        }
        triangle -= mesh->triangle_count;
    }
    return oblique > sampled / 4 && 5 * hundredths >= 2 * (9 * sampled);
}

double model_rounding(const loaded_scene *scene) {
    double size = 0;
    for (int axis = 0; axis < 3; axis++) {
        size = fmax(size, scene->bounds.high[axis] - scene->bounds.low[axis]);
    }
    if (size >= SMALLEST_SURVEY && is_rounded_to_hundredths(scene)) {
        return 0.01;
    }
    size_t vertex_count = 0;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        vertex_count += scene->meshes[i].vertex_count;
    }
    size_t stride = vertex_count / MAX_SAMPLED_VERTICES + 1;
    double places[3 * MAX_SAMPLED_VERTICES];
    size_t sampled = 0, rounded = 0, vertex = 0;
    for (size_t i = 0; i < scene->mesh_count; vertex -= scene->meshes[i++].vertex_count) {
        for (; vertex < scene->meshes[i].vertex_count; vertex += stride) {
            for (size_t axis = 0; axis < 3; axis++, sampled++) {
                places[rounded] = last_place(scene->meshes[i].positions[3 * vertex + axis]);
                rounded += places[rounded] > 0;
            }
        }
    }
    if (rounded == 0) {
        return scene->rounded_to;
    }
    // Not the largest, since one rounded number in ten ends in a zero.
    qsort(places, rounded, sizeof *places, compare_numbers);
    double step = places[rounded * 3 / 4];

    // A few long numbers among short ones are more likely a thin gap that was meant.
    return fmax(scene->rounded_to, fmin(step, size * (5 * rounded >= 2 * sampled ? 5e-4 : 5e-6)));
}
