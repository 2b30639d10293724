#include "scene/bounds.h"

#include "scene/vector.h"

// Past both of these, a mesh's copies are measured by the corners of its box.
enum { MOST_EXACT_COPIES = 16, MOST_EXACT_VERTICES = 1 << 17 };

scene_bounds empty_bounds(void) {
    return (scene_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

void widen_by_points(scene_bounds *bounds, const double *points, size_t count,
                     const scaphe_placement *placement) {
    scene_bounds box = *bounds;
    for (size_t i = 0; i < count; i++) {
        double point[3] = {points[3 * i], points[3 * i + 1], points[3 * i + 2]};
        if (placement) {
            vec3d_store(point, place_point(placement, vec3d_load(point)));
        }
        for (int axis = 0; axis < 3; axis++) {
            box.low[axis] = min_double(box.low[axis], point[axis]);
            box.high[axis] = max_double(box.high[axis], point[axis]);
        }
    }
    *bounds = box;
}

void find_box_corners(const scene_mesh *mesh, double corners[8 * 3]) {
    scene_bounds box = empty_bounds();
    widen_by_points(&box, mesh->positions, mesh->vertex_count, NULL);
    for (int i = 0; i < 8 * 3; i++) {
        corners[i] = (i / 3 >> i % 3 & 1 ? box.high : box.low)[i % 3];
    }
}

void widen_by_mesh(scene_bounds *bounds, const scene_mesh *mesh) {
    const double *points = mesh->positions;
    size_t count = mesh->vertex_count;
    if (!mesh->placements) {
        widen_by_points(bounds, points, count, NULL);
        return;
    }
    double corners[8 * 3];
    if (count > 8 && mesh->placement_count > MOST_EXACT_COPIES &&
        count * mesh->placement_count > MOST_EXACT_VERTICES) {
        find_box_corners(mesh, corners);
        points = corners;
        count = 8;
    }
    for (size_t i = 0; i < mesh->placement_count; i++) {
        widen_by_points(bounds, points, count, &mesh->placements[i]);
    }
}

void measure_bounds(loaded_scene *scene) {
    scene->bounds = scene->mesh_count ? empty_bounds() : (scene_bounds){0};
    for (size_t i = 0; i < scene->mesh_count; i++) {
        widen_by_mesh(&scene->bounds, &scene->meshes[i]);
    }
}
