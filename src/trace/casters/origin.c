#include "trace/casters/origin.h"

#include "core/numbers.h"
#include "core/points.h"
#include "trace/casters/mesh_check.h"

#include <stdlib.h>

enum { MAX_SAMPLES = 255 };

static size_t placed_corner_count(const scaphe_mesh *mesh) {
    return 3 * mesh->triangle_count * (mesh->placements ? mesh->placement_count : 1);
}

static double placed_coordinate(const scaphe_mesh *mesh, size_t corner, int axis) {
    size_t per_copy = 3 * mesh->triangle_count;
    double point[3];
    point_read(&mesh->vertices, mesh_vertex_index(mesh, corner % per_copy), point);
    if (!mesh->placements) {
        return point[axis];
    }
    const double *row = mesh->placements[corner / per_copy].m[axis];
    double placed = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
    return fabs(placed) <= SCAPHE_MAX_COORDINATE ? placed : 0; // refused later
}

static int compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

// The median and the spread are of the middle 80% of sampled corners, so that a stray object at
// zero does not cost a city its millimetres.
void choose_origin(const scaphe_mesh *meshes, size_t mesh_count, double origin[3]) {
    size_t corner_count = 0;
    for (size_t i = 0; i < mesh_count; i++) {
        corner_count += placed_corner_count(&meshes[i]);
    }
    size_t count = min_size(corner_count, MAX_SAMPLES);
    double median[3] = {0}, spread = 0;
    for (int axis = 0; count && axis < 3; axis++) {
        double samples[MAX_SAMPLES];
        const scaphe_mesh *mesh = meshes;
        for (size_t k = 0, passed = 0; k < count; k++) {
            size_t corner = sample_index(k, count, corner_count);
            while (corner - passed >= placed_corner_count(mesh)) {
                passed += placed_corner_count(mesh++);
            }
            samples[k] = placed_coordinate(mesh, corner - passed, axis);
        }
        qsort(samples, count, sizeof *samples, compare_doubles);
        median[axis] = samples[count / 2];
        spread = fmax(spread, samples[count - 1 - count / 10] - samples[count / 10]);
    }

    // A round origin is itself a float where the input's are of any use, and shifts them exactly.
    int exponent;
    frexp(spread / 4, &exponent);
    for (int axis = 0; axis < 3; axis++) {
        bool is_far = fabs(median[axis]) > 8 * spread;
        origin[axis] = is_far ? median[axis] - remainder(median[axis], ldexp(1, exponent)) : 0;
    }
}
