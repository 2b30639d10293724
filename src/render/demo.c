#include "render/demo.h"

#include "render/view.h"

#include <string.h>

// The most that one material's mesh may hold.
enum { MAX_VERTICES = 1 << 14, MAX_TRIANGLES = 2 * MAX_VERTICES };

const render_camera demo_camera = {{1.0, 4.3, 7.3}, {0.3, 0.68, 0.55}, .fov = 31};
const render_light demo_sun = {{SCAPHE_SUN, .direction = {-0.8, 0.72, -0.42}}};

static const vec3d upward = {0, 1, 0};

// A point of the outline that is turned about an axis, with its normal.
typedef struct outline_point {
    double radius, height, normal_out, normal_up;
} outline_point;

typedef struct shape_place {
    vec3d base, axis;
    int sides;
} shape_place;

static void add_turned(scene_mesh *mesh, shape_place place, const outline_point *outline,
                       int count) {
    uint32_t sides = (uint32_t)place.sides;
    if (mesh->vertex_count + (size_t)count * sides > MAX_VERTICES) {
        abort(); // the shapes are fixed, so this is a bug
    }
    vec3d axis = vec3d_unit(place.axis);
    vec3d first = vec3d_unit(vec3d_cross(axis, (vec3d){0.1, 0.2, 1}));
    vec3d second = vec3d_cross(axis, first);
    for (const outline_point *point = outline; point < outline + count; point++) {
        uint32_t ring = (uint32_t)mesh->vertex_count;
        bool joined = point > outline &&
                      (point->radius != point[-1].radius || point->height != point[-1].height);
        for (uint32_t side = 0; side < sides; side++) {
            double turn = FULL_TURN * side / sides;
            vec3d out = vec3d_along(vec3d_scale(first, cos(turn)), second, sin(turn));
            vec3d centre = vec3d_along(place.base, axis, point->height);
            vec3d normal = vec3d_along(vec3d_scale(out, point->normal_out), axis, point->normal_up);
            vec3d_store(mesh->positions + 3 * mesh->vertex_count,
                        vec3d_along(centre, out, point->radius));
            vec3d_store_floats(mesh->normals + 3 * mesh->vertex_count++, vec3d_unit(normal));
            if (joined) {
                uint32_t here = ring + side;
                uint32_t next = ring + (side + 1) % sides;
                const uint32_t quad[] = {here - sides, next - sides, next,
                                         here - sides, next,         here};
                memcpy(mesh->indices + 3 * mesh->triangle_count, quad, sizeof quad);
                mesh->triangle_count += 2;
            }
        }
    }
}

static void add_rod(scene_mesh *mesh, vec3d from, vec3d to, double radius, int sides) {
    vec3d axis = vec3d_sub(to, from);
    double length = vec3d_length(axis);
    const outline_point outline[] = {{0, 0, 0, -1},          {radius, 0, 0, -1},
                                     {radius, 0, 1, 0},      {radius, length, 1, 0},
                                     {radius, length, 0, 1}, {0, length, 0, 1}};
    add_turned(mesh, (shape_place){from, axis, sides}, outline, 6);
}

// A ring of round wire or, with no radius, a ball.
static void add_ring(scene_mesh *mesh, shape_place place, double radius, double thickness) {
    enum { MOST_STEPS = 32 };
    int steps = radius > 0 ? 8 : place.sides / 2;
    outline_point outline[MOST_STEPS + 1];
    for (int i = 0; i <= steps; i++) {
        double turn = FULL_TURN * ((radius > 0 ? 1 : 0.5) * i / steps - 0.25);
        outline[i] = (outline_point){radius + thickness * cos(turn), thickness * sin(turn),
                                     cos(turn), sin(turn)};
    }
    add_turned(mesh, place, outline, steps + 1);
}

static vec3d around(vec3d centre, double radius, double turns, double height) {
    double angle = FULL_TURN * turns;
    return vec3d_add(centre, (vec3d){radius * cos(angle), height, radius * sin(angle)});
}

static const vec3d dial_foot = {0.75, 0, -0.55};
static const vec3d tower_foot = {-2.05, 0, 0.05};

static void add_stone(scene_mesh *mesh) {
    static const double steps[][2] = {{0.62, 0.08}, {0.46, 0.16}, {0.15, 0.5}, {0.24, 0.56}};
    double height = 0;
    for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++) {
        add_rod(mesh, vec3d_along(dial_foot, upward, height),
                vec3d_along(dial_foot, upward, steps[i][1]), steps[i][0], 64);
        height = steps[i][1];
    }
    add_ring(mesh, (shape_place){{-0.75, 0.3, 0.85}, upward, 64}, 0, 0.3);
}

static void add_sundial(scene_mesh *mesh) {
    const double radius = 0.72;
    vec3d centre = vec3d_along(dial_foot, upward, 0.57 + radius);
    vec3d pole = vec3d_unit((vec3d){0.7, 0.8, -0.25});
    vec3d east = vec3d_unit(vec3d_cross(pole, upward));
    vec3d noon = vec3d_cross(east, pole);
    add_ring(mesh, (shape_place){centre, east, 96}, radius, 0.026);
    add_ring(mesh, (shape_place){centre, pole, 96}, radius, 0.022);
    for (int i = 0; i < 6; i++) {
        double turn = FULL_TURN * i / 12;
        vec3d axis = vec3d_along(vec3d_scale(east, cos(turn)), noon, sin(turn));
        if (i > 0) {
            add_ring(mesh, (shape_place){centre, axis, 64}, radius, 0.008);
        }
        double latitude = radians(i % 2 ? 23.4 : 66.6) * (i / 2 ? -1 : 1);
        if (i < 4) {
            vec3d middle = vec3d_along(centre, pole, radius * sin(latitude));
            add_ring(mesh, (shape_place){middle, pole, 64}, radius * cos(latitude), 0.01);
        }
    }
    vec3d tip = vec3d_along(centre, pole, 1.35 * radius);
    add_rod(mesh, vec3d_along(centre, pole, -1.25 * radius), tip, 0.014, 12);
    const outline_point head[] = {
        {0, 0, 0, -1}, {0.05, 0, 0, -1}, {0.05, 0, 1, 0.3}, {0, 0.17, 1, 0.3}};
    add_turned(mesh, (shape_place){tip, pole, 24}, head, 4);
    add_ring(mesh, (shape_place){centre, upward, 32}, 0, 0.09);
}

// Straight wires between two rings, twisted both ways into a hyperboloid.
static void add_tower(scene_mesh *mesh) {
    enum { WIRES = 30 };
    const double height = 2.3;
    const double radii[2] = {0.7, 0.42};
    for (int i = 0; i < 2 * WIRES; i++) {
        double turns = (double)(i % WIRES) / WIRES;
        vec3d top = around(tower_foot, radii[1], turns + (i < WIRES ? 0.3 : -0.3), height);
        add_rod(mesh, around(tower_foot, radii[0], turns, 0.02), top, 0.0065, 6);
    }
    for (int i = 0; i < 2; i++) {
        vec3d centre = vec3d_along(tower_foot, upward, i ? height : 0.02);
        add_ring(mesh, (shape_place){centre, upward, 64}, radii[i], 0.02);
    }
}

// Each pin is thinner than the one before, down to 4 mm.
static void add_comb(scene_mesh *mesh) {
    enum { PINS = 24 };
    for (int i = 0; i < PINS; i++) {
        double along = (double)i / (PINS - 1);
        vec3d foot = {-2.2 + 3.9 * along, 0, 2.0 + 0.25 * sin(0.5 * FULL_TURN * along)};
        vec3d top = vec3d_along(foot, upward, 0.5);
        double radius = 0.024 * pow(1 / 12.0, along);
        add_rod(mesh, foot, top, radius, 12);
        add_ring(mesh, (shape_place){top, upward, 16}, 0, 0.018 + 1.1 * radius);
    }
}

scaphe_status build_demo(loaded_scene *scene, scaphe_error *error) {
    static const struct {
        char *name;
        void (*add)(scene_mesh *mesh);
        scene_material material;
    } parts[] = {
        {"stone", add_stone, {{0.82F, 0.79F, 0.73F}, {0.04F, 0.04F, 0.04F}, 0.55F}},
        {"sundial", add_sundial, {{0.9F, 0.56F, 0.16F}, {0.9F, 0.56F, 0.16F}, 0.45F}},
        {"tower", add_tower, {{0.62F, 0.07F, 0.04F}, {0.05F, 0.05F, 0.05F}, 0.4F}},
        {"comb", add_comb, {{0.02F, 0.16F, 0.3F}, {0.06F, 0.06F, 0.06F}, 0.35F}},
    };
    scene_mesh mesh = {.positions = malloc(MAX_VERTICES * sizeof(double[3])),
                       .normals = malloc(MAX_VERTICES * sizeof(float[3])),
                       .indices = malloc(MAX_TRIANGLES * sizeof(uint32_t[3]))};
    scaphe_status status = mesh.positions && mesh.normals && mesh.indices
                               ? SCAPHE_OK
                               : failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory");
    for (size_t i = 0; i < sizeof parts / sizeof parts[0] && !status; i++) {
        mesh.name = parts[i].name;
        mesh.material = parts[i].material;
        mesh.vertex_count = mesh.triangle_count = 0;
        parts[i].add(&mesh);
        status = scene_add_mesh(scene, &mesh, error);
    }
    free(mesh.positions);
    free(mesh.normals);
    free(mesh.indices);
    return status;
}
