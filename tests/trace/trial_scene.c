#include "trace/trial.h"

#include <stdlib.h>
#include <string.h>

scaphe_points scatter_points(random_state *random, const vec3d *points, size_t count,
                             scaphe_number type) {
    size_t size = type == SCAPHE_FLOAT64 ? sizeof(double) : sizeof(float);
    bool packed = one_in(random, 2);
    size_t stride = size * (packed ? 3 : 3 + random_below(random, 5));
    size_t length = count ? (count - 1) * stride + 3 * size : 0;
    char *bytes = memset(must_allocate(length, 1), 0xff, length); // the gaps hold NaN
    for (size_t i = 0; i < count; i++) {
        float floats[3];
        vec3d_store_floats(floats, points[i]);
        memcpy(bytes + i * stride, type == SCAPHE_FLOAT64 ? (void *)&points[i] : floats, 3 * size);
    }
    return (scaphe_points){bytes, count, packed ? 0 : stride, type};
}

// Every shape lies within about 8 of zero.

static vec3d whole_point(random_state *random, double reach) {
    vec3d point = random_in_cube(random, reach);
    return (vec3d){round(point.x), round(point.y), round(point.z)};
}

static void add_lattice(soup *shape, random_state *random, size_t count) {
    double step = count > 1000 ? 0.125 : 1;
    for (size_t i = 0; i < count; i++) {
        vec3d a = whole_point(random, 5 / step);
        vec3d b = vec3d_add(a, whole_point(random, 2.5));
        soup_add_triangle(shape, a, b, vec3d_add(a, whole_point(random, 2.5)));
    }
    soup_transform(shape, step, (vec3d){0});
}

static void add_loose(soup *shape, random_state *random, size_t count) {
    soup_add_leaves(shape, random, (vec3d){0}, 5, fmin(8, 20 / sqrt((double)count)), count);
}

static void add_slivers(soup *shape, random_state *random, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (one_in(random, 3)) { // its normal cancels in doubles too
            vec3d end = rounded_to_floats(random_in_cube(random, 4));
            vec3d near_zero = random_in_cube(random, pow(10, random_between(random, -20, -6)));
            soup_add_triangle(shape, near_zero, end, vec3d_scale(end, one_in(random, 2) ? -1 : 2));
            continue;
        }
        vec3d a = whole_point(random, 6);
        vec3d edge = one_in(random, 8) ? (vec3d){0} : whole_point(random, 3);
        vec3d c = vec3d_along(a, edge, (double)random_below(random, 5) / 2 - 0.5);
        double width = one_in(random, 4) ? 0 : pow(10, random_between(random, -8, -2));
        soup_add_triangle(shape, a, vec3d_add(a, edge),
                          vec3d_along(c, random_direction(random), width));
    }
}

static void add_closed(soup *shape, random_state *random, size_t count) {
    soup_add_sphere(shape, (vec3d){0}, 3, 2 + (int)sqrt((double)count / 4),
                    one_in(random, 2) ? 0 : 0.3);
    if (one_in(random, 2)) {
        soup_add_room(shape, (vec3d){-6, -5, -4}, (vec3d){5, 6, 7});
    }
}

static void add_terrain(soup *shape, random_state *random, size_t count) {
    int cells = 1 + (int)sqrt((double)count / 2);
    soup_add_terrain(shape, 8, one_in(random, 3) ? 0 : 1.5, cells);
}

static void add_city(soup *shape, random_state *random, size_t count) {
    soup_add_city(shape, random, 6, 1 + (int)sqrt((double)count / 12));
    soup_add_ground(shape, 8);
}

static void add_layers(soup *shape, random_state *random, size_t count) {
    vec3d corners[3] = {{0}};
    for (size_t i = 0; i < count; i++) {
        if (i % 6 == 0) {
            vec3d middle = random_in_cube(random, 4);
            for (int corner = 0; corner < 3; corner++) {
                corners[corner] =
                    vec3d_add(middle, random_in_cube(random, 8 / sqrt((double)count)));
            }
        }
        vec3d shift = random_in_cube(random, 1e-6 * (double)random_below(random, 4));
        soup_add_triangle(shape, vec3d_add(corners[i % 3], shift),
                          vec3d_add(corners[(i + 1) % 3], shift),
                          vec3d_add(corners[(i + 2) % 3], shift));
    }
}

static void add_mixed_sizes(soup *shape, random_state *random, size_t count) {
    soup_add_ground(shape, 8);
    for (size_t added = 0; added < count; added += 8) {
        double size = pow(10, random_between(random, -6, 0));
        vec3d centre = random_in_cube(random, one_in(random, 2) ? size : 5);
        soup_add_leaves(shape, random, centre, size, size, 8);
    }
}

static void (*const shape_builders[SHAPE_KIND_COUNT])(soup *, random_state *, size_t) = {
    add_lattice, add_loose, add_slivers, add_closed,
    add_terrain, add_city,  add_layers,  add_mixed_sizes,
};

trial_plan random_plan(random_state *random, size_t triangle_count) {
    trial_plan plan = {(shape_kind)random_below(random, SHAPE_KIND_COUNT), triangle_count, 1};
    if (one_in(random, 2)) {
        // A power of two keeps coincidences exact; any other scale makes near misses of them.
        double exponent = random_between(random, -20, 30);
        plan.scale = exp2(one_in(random, 2) ? round(exponent) : exponent);
    }
    if (one_in(random, 3)) {
        double distance = plan.scale * exp2((double)random_below(random, 17));
        plan.offset = vec3d_scale(whole_point(random, 8), distance);
    }
    plan.placed = one_in(random, 3);
    return plan;
}

// Turns, shears, mirror images and flat maps; half of them in whole numbers.
static scaphe_placement random_placement(random_state *random, const trial_plan *plan,
                                         double size) {
    bool whole = one_in(random, 2);
    vec3d shift = whole ? whole_point(random, 4) : random_in_cube(random, 4);
    shift = vec3d_along(plan->offset, shift, plan->scale);
    scaphe_placement placement = {{{0, 0, 0, shift.x}, {0, 0, 0, shift.y}, {0, 0, 0, shift.z}}};
    for (int i = 0; i < 3; i++) {
        vec3d row = whole ? whole_point(random, 1) : random_direction(random);
        row = vec3d_scale(row, size * plan->scale);
        memcpy(placement.m[i], &row, sizeof row);
    }
    return placement;
}

static void place_copies(random_state *random, const trial_plan *plan, size_t count,
                         scaphe_mesh *mesh) {
    scaphe_placement *placements = must_allocate(count, sizeof *placements);
    for (size_t i = 0; i < count; i++) {
        placements[i] = random_placement(random, plan, count > 8 ? 0.125 : 1);
    }
    mesh->placements = placements;
    mesh->placement_count = count;
}

static scaphe_mesh mesh_of(random_state *random, soup *shape, scaphe_number type) {
    scaphe_mesh mesh = {.triangle_count = shape->triangle_count, .moving = one_in(random, 2)};
    if (one_in(random, 4)) {
        vec3d *corners = must_allocate(3 * shape->triangle_count, sizeof *corners);
        for (size_t i = 0; i < shape->triangle_count; i++) {
            soup_corners(shape, i, &corners[3 * i]);
        }
        mesh.vertices = scatter_points(random, corners, 3 * shape->triangle_count, type);
        free(corners);
    } else {
        mesh.vertices = scatter_points(random, shape->vertices, shape->vertex_count, type);
        mesh.indices = shape->indices;
        shape->indices = NULL;
    }
    soup_free(shape);
    return mesh;
}

static scaphe_mesh create_mesh(random_state *random, const trial_plan *plan, size_t triangle_count,
                               bool placed) {
    size_t copies = 1;
    if (placed) {
        copies += random_below(random, one_in(random, 2) ? 3 : 1 + triangle_count / 16);
    }
    soup shape = {0};
    shape_builders[plan->shape](&shape, random, triangle_count / copies + 1);
    if (placed) {
        soup_add_triangle(&shape, (vec3d){-1, -1, 0}, (vec3d){1, 0, -1}, (vec3d){0, 1, 1});
    } else {
        soup_transform(&shape, plan->scale, plan->offset);
    }
    scaphe_mesh mesh = mesh_of(random, &shape, one_in(random, 2) ? SCAPHE_FLOAT32 : SCAPHE_FLOAT64);
    if (placed) {
        place_copies(random, plan, copies, &mesh);
    }
    return mesh;
}

trial_scene trial_scene_create(random_state *random, trial_plan plan) {
    trial_scene scene = {plan};
    scene.mesh_count = one_in(random, 2) ? 1 : 1 + random_below(random, MAX_TRIAL_MESHES);
    for (size_t i = 0; i < scene.mesh_count; i++) {
        scene.meshes[i] = create_mesh(random, &plan, plan.triangle_count / scene.mesh_count,
                                      plan.placed && i != 1);
    }
    return scene;
}

void trial_scene_free(trial_scene *scene) {
    for (size_t i = 0; i < scene->mesh_count; i++) {
        free((void *)scene->meshes[i].vertices.data);
        free((void *)scene->meshes[i].indices);
        free((void *)scene->meshes[i].placements);
    }
}
