#include "trace/casters/origin.h"

#include "core/numbers.h"
#include "core/points.h"
#include "trace/casters/mesh_check.h"

#include <stdlib.h>

enum { MAX_TRIANGLES = 85, MAX_SAMPLES = 3 * MAX_TRIANGLES };

typedef struct samples {
    double axes[3][MAX_SAMPLES];
    size_t count;
} samples;

static size_t copy_count(const scaphe_mesh *mesh) {
    return mesh->placements ? mesh->placement_count : 1;
}

static size_t placed_triangle_count(const scaphe_mesh *mesh) {
    return mesh->triangle_count * copy_count(mesh);
}

static double placed_coordinate(const double row[4], const double point[3]) {
    double placed = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
    return fabs(placed) <= SCAPHE_MAX_COORDINATE ? placed : 0; // refused later
}

// Writes the corners after the samples, and returns whether they differ. `placement` may be NULL.
static bool try_triangle(samples *taken, const scaphe_mesh *mesh, size_t triangle,
                         const scaphe_placement *placement) {
    bool differ = false;
    for (size_t corner = 0; corner < 3; corner++) {
        double point[3];
        point_read(&mesh->vertices, mesh_vertex_index(mesh, 3 * triangle + corner), point);
        for (int axis = 0; axis < 3; axis++) {
            double *values = taken->axes[axis] + taken->count;
            values[corner] = placement ? placed_coordinate(placement->m[axis], point) : point[axis];
            differ |= values[corner] != values[0];
        }
    }
    return differ;
}

static bool take_triangle(samples *taken, const scaphe_mesh *mesh, size_t triangle, size_t copy) {
    bool counts =
        try_triangle(taken, mesh, triangle, mesh->placements ? &mesh->placements[copy] : NULL);
    taken->count += counts ? 3 : 0;
    return counts;
}

static void take_spread_triangles(samples *taken, const scaphe_mesh *meshes, size_t mesh_count) {
    size_t total = 0;
    for (size_t i = 0; i < mesh_count; i++) {
        total += placed_triangle_count(&meshes[i]);
    }
    size_t count = min_size(total, MAX_TRIANGLES);
    const scaphe_mesh *mesh = meshes;
    for (size_t k = 0, passed = 0; k < count; k++) {
        size_t index = sample_index(k, count, total);
        while (mesh < meshes + mesh_count - 1 && index - passed >= placed_triangle_count(mesh)) {
            passed += placed_triangle_count(mesh++);
        }
        index -= passed;
        take_triangle(taken, mesh, index % mesh->triangle_count, index / mesh->triangle_count);
    }
}

static void take_first_triangle(samples *taken, const scaphe_mesh *mesh) {
    size_t triangle = 0;
    while (triangle < mesh->triangle_count && !try_triangle(taken, mesh, triangle, NULL)) {
        triangle++;
    }
    for (size_t copy = 0; triangle < mesh->triangle_count && copy < copy_count(mesh); copy++) {
        if (take_triangle(taken, mesh, triangle, copy)) {
            return;
        }
    }
}

static int compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

whereabouts find_whereabouts(const scaphe_mesh *meshes, size_t mesh_count) {
    samples taken;
    taken.count = 0;
    take_spread_triangles(&taken, meshes, mesh_count);
    if (!taken.count) { // the few that count may all have been missed
        for (size_t i = 0; i < mesh_count && taken.count < MAX_SAMPLES; i++) {
            take_first_triangle(&taken, &meshes[i]);
        }
    }
    size_t count = taken.count;
    whereabouts found = {.is_known = count > 0};
    for (int axis = 0; count && axis < 3; axis++) {
        double *values = taken.axes[axis];
        qsort(values, count, sizeof *values, compare_doubles);
        found.marks[0][axis] = values[count / 10];
        found.marks[1][axis] = values[count / 2];
        found.marks[2][axis] = values[count - 1 - count / 10];
    }
    return found;
}

whereabouts place_whereabouts(const whereabouts *own, const scaphe_placement *placements,
                              size_t count) {
    scaphe_mesh stand_in = {.vertices = {own->marks, 3, sizeof own->marks[0], SCAPHE_FLOAT64},
                            .triangle_count = count > 0,
                            .placements = placements,
                            .placement_count = count};
    return find_whereabouts(&stand_in, 1);
}

void choose_origin(const whereabouts *found, double origin[3]) {
    const double *median = found->marks[1];
    double spread = 0;
    for (int axis = 0; axis < 3; axis++) {
        spread = fmax(spread, found->marks[2][axis] - found->marks[0][axis]);
    }

    // A round origin is itself a float where the input's are of any use, and shifts them exactly.
    int exponent;
    frexp(spread / 4, &exponent);
    for (int axis = 0; axis < 3; axis++) {
        bool is_far = fabs(median[axis]) > 8 * spread;
        origin[axis] = is_far ? median[axis] - remainder(median[axis], ldexp(1, exponent)) : 0;
    }
}
