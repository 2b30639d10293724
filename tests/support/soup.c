#include "support/soup.h"

#include <stdio.h>
#include <stdlib.h>

static void *checked(void *memory) {
    if (!memory) {
        fputs("out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *must_allocate(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

static void *with_room_for_one_more(void *array, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) {
        return array;
    }
    *capacity = 2 * count + 16;
    return checked(realloc(array, *capacity * size));
}

void soup_free(soup *scene) {
    free(scene->vertices);
    free(scene->indices);
    *scene = (soup){0};
}

scaphe_mesh soup_mesh(const soup *scene) {
    return (scaphe_mesh){.vertices = vec3d_points(scene->vertices, scene->vertex_count),
                         .indices = scene->indices,
                         .triangle_count = scene->triangle_count};
}

void soup_corners(const soup *scene, size_t triangle, vec3d corners[3]) {
    for (size_t corner = 0; corner < 3; corner++) {
        corners[corner] = scene->vertices[scene->indices[3 * triangle + corner]];
    }
}

bool soup_write_obj(const soup *scene, const char *path) {
    FILE *file = fopen(path, "w");
    if (!file) {
        return false;
    }
    for (size_t i = 0; i < scene->vertex_count; i++) {
        vec3d vertex = scene->vertices[i];
        fprintf(file, "v %.17g %.17g %.17g\n", vertex.x, vertex.y, vertex.z);
    }
    for (size_t i = 0; i < scene->triangle_count; i++) {
        const uint32_t *face = &scene->indices[3 * i];
        fprintf(file, "f %u %u %u\n", face[0] + 1, face[1] + 1, face[2] + 1);
    }
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

void soup_transform(soup *scene, double scale, vec3d offset) {
    for (size_t i = 0; i < scene->vertex_count; i++) {
        scene->vertices[i] = vec3d_along(offset, scene->vertices[i], scale);
    }
}

static double doubled_area(const soup *scene, size_t triangle) {
    vec3d corners[3];
    soup_corners(scene, triangle, corners);
    return vec3d_length(vec3d_triangle_normal(corners));
}

void soup_sample(const soup *scene, random_state *random, size_t count, vec3d *points,
                 vec3d *normals) {
    double total = 0;
    for (size_t triangle = 0; triangle < scene->triangle_count; triangle++) {
        total += doubled_area(scene, triangle);
    }
    size_t triangle = 0;
    double reached = doubled_area(scene, 0);
    for (size_t i = 0; i < count; i++) {
        double wanted = total * ((double)i + 0.5) / (double)count;
        while (reached < wanted && triangle + 1 < scene->triangle_count) {
            reached += doubled_area(scene, ++triangle);
        }
        vec3d corners[3];
        soup_corners(scene, triangle, corners);
        points[i] = random_on_triangle(random, corners);
        if (normals) {
            normals[i] = vec3d_unit(vec3d_triangle_normal(corners));
        }
    }
}

uint32_t soup_add_vertex(soup *scene, vec3d position) {
    scene->vertices = with_room_for_one_more(scene->vertices, scene->vertex_count,
                                             &scene->vertex_capacity, sizeof(vec3d));
    scene->vertices[scene->vertex_count] = position;
    return (uint32_t)scene->vertex_count++;
}

void soup_add_face(soup *scene, uint32_t a, uint32_t b, uint32_t c) {
    scene->indices = with_room_for_one_more(scene->indices, scene->triangle_count,
                                            &scene->triangle_capacity, sizeof(uint32_t[3]));
    uint32_t *face = &scene->indices[3 * scene->triangle_count++];
    face[0] = a;
    face[1] = b;
    face[2] = c;
}

static void add_quad_face(soup *scene, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    soup_add_face(scene, a, b, c);
    soup_add_face(scene, a, c, d);
}

void soup_add_triangle(soup *scene, vec3d a, vec3d b, vec3d c) {
    uint32_t first = soup_add_vertex(scene, a);
    soup_add_vertex(scene, b);
    soup_add_vertex(scene, c);
    soup_add_face(scene, first, first + 1, first + 2);
}

void soup_add_quad(soup *scene, vec3d a, vec3d b, vec3d c, vec3d d) {
    soup_add_triangle(scene, a, b, c);
    uint32_t last = soup_add_vertex(scene, d);
    soup_add_face(scene, last - 3, last - 1, last);
}

void soup_add_ground(soup *scene, double half_width) {
    double low = -half_width, high = half_width;
    soup_add_quad(scene, (vec3d){low, low, 0}, (vec3d){high, low, 0}, (vec3d){high, high, 0},
                  (vec3d){low, high, 0});
}

// A corner's three bits choose the high side in x, y and z. The top comes last.
static const uint32_t box_sides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};

static vec3d box_corner(vec3d low, vec3d high, uint32_t corner) {
    return (vec3d){corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y,
                   corner & 4 ? high.z : low.z};
}

static void add_box_sides(soup *scene, vec3d low, vec3d high, int side_count) {
    uint32_t first = (uint32_t)scene->vertex_count;
    for (uint32_t corner = 0; corner < 8; corner++) {
        soup_add_vertex(scene, box_corner(low, high, corner));
    }
    for (int i = 0; i < side_count; i++) {
        const uint32_t *side = box_sides[i];
        add_quad_face(scene, first + side[0], first + side[1], first + side[2], first + side[3]);
    }
}

void soup_add_box(soup *scene, vec3d low, vec3d high) {
    add_box_sides(scene, low, high, 6);
}

void soup_add_open_box(soup *scene, vec3d low, vec3d high) {
    add_box_sides(scene, low, high, 5);
}

void soup_add_room(soup *scene, vec3d low, vec3d high) {
    for (int side = 0; side < 6; side++) {
        vec3d quad[4];
        for (int i = 0; i < 4; i++) {
            quad[i] = box_corner(low, high, box_sides[side][side % 3 ? i : 3 - i]);
        }
        soup_add_quad(scene, quad[0], quad[1], quad[2], quad[3]);
    }
}

// Smooth waves of three sizes, between -1 and 1.
static double bumps(vec3d at) {
    return 0.6 * sin(5 * at.x + 1) * cos(4 * at.y - 3 * at.z) +
           0.3 * sin(13 * at.y + 2) * cos(11 * at.z + 9 * at.x) +
           0.1 * sin(47 * at.x - 31 * at.z) * cos(53 * at.y);
}

static uint32_t add_sphere_vertex(soup *scene, vec3d centre, double radius, double roughness,
                                  vec3d outwards) {
    double distance = radius * (1 + roughness * bumps(outwards));
    return soup_add_vertex(scene, vec3d_along(centre, outwards, distance));
}

void soup_add_sphere(soup *scene, vec3d centre, double radius, int rings, double roughness) {
    uint32_t segments = 2 * (uint32_t)rings;
    uint32_t top = add_sphere_vertex(scene, centre, radius, roughness, (vec3d){0, 0, 1});
    for (int ring = 1; ring < rings; ring++) {
        double polar = FULL_TURN * ring / segments;
        for (uint32_t segment = 0; segment < segments; segment++) {
            double azimuth = FULL_TURN * segment / segments;
            vec3d outwards = {sin(polar) * cos(azimuth), sin(polar) * sin(azimuth), cos(polar)};
            add_sphere_vertex(scene, centre, radius, roughness, outwards);
        }
    }
    uint32_t bottom = add_sphere_vertex(scene, centre, radius, roughness, (vec3d){0, 0, -1});
    for (uint32_t ring = top + 1; ring < bottom; ring += segments) {
        for (uint32_t segment = 0; segment < segments; segment++) {
            uint32_t here = ring + segment, next = ring + (segment + 1) % segments;
            if (ring == top + 1) {
                soup_add_face(scene, top, here, next);
            }
            if (ring + segments == bottom) {
                soup_add_face(scene, here, bottom, next);
            } else {
                add_quad_face(scene, here, here + segments, next + segments, next);
            }
        }
    }
}

void soup_add_terrain(soup *scene, double half_width, double height, int cells) {
    uint32_t side = (uint32_t)cells + 1;
    for (int row = 0; row <= cells; row++) {
        for (int column = 0; column <= cells; column++) {
            vec3d at = {2.0 * column / cells - 1, 2.0 * row / cells - 1, 0};
            vec3d position = {at.x * half_width, at.y * half_width, height * bumps(at)};
            uint32_t last = soup_add_vertex(scene, position);
            if (row > 0 && column > 0) {
                add_quad_face(scene, last - side - 1, last - side, last, last - 1);
            }
        }
    }
}

void soup_add_leaves(soup *scene, random_state *random, vec3d centre, double radius,
                     double leaf_size, size_t count) {
    for (size_t leaf = 0; leaf < count; leaf++) {
        double distance = radius * cbrt(random_between(random, 0, 1));
        vec3d middle = vec3d_along(centre, random_direction(random), distance);
        vec3d corners[3];
        for (int i = 0; i < 3; i++) {
            corners[i] = vec3d_along(middle, random_direction(random), leaf_size / 2);
        }
        soup_add_triangle(scene, corners[0], corners[1], corners[2]);
    }
}

void soup_add_city(soup *scene, random_state *random, double half_width, int blocks) {
    double plot = 2 * half_width / blocks;
    for (int row = 0; row < blocks; row++) {
        for (int column = 0; column < blocks; column++) {
            vec3d corner = {column * plot - half_width, row * plot - half_width, 0};
            vec3d low = random_in_box(random, (vec3d){0.1, 0.1, 0}, (vec3d){0.3, 0.3, 0});
            vec3d high = random_in_box(random, (vec3d){0.7, 0.7, 0.2}, (vec3d){0.9, 0.9, 1.5});
            soup_add_box(scene, vec3d_along(corner, low, plot), vec3d_along(corner, high, plot));
        }
    }
}
