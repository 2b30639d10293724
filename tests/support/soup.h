// Scene builders for tests, benchmarks and examples. Start from `soup scene = {0};`, add shapes,
// and end with soup_free. Z is up. They abort when memory runs out.
#ifndef SCAPHE_SUPPORT_SOUP_H
#define SCAPHE_SUPPORT_SOUP_H

#include "support/random.h"
#include "support/vec3.h"

typedef struct soup {
    vec3d *vertices;
    uint32_t *indices; // three per triangle
    size_t vertex_count, triangle_count;
    size_t vertex_capacity, triangle_capacity;
} soup;

// Zeroed memory, never NULL.
void *must_allocate(size_t count, size_t size);

void soup_free(soup *scene);
scaphe_mesh soup_mesh(const soup *scene); // borrows the arrays
void soup_corners(const soup *scene, size_t triangle, vec3d corners[3]);
bool soup_write_obj(const soup *scene, const char *path);

// Maps every vertex v to v * scale + offset.
void soup_transform(soup *scene, double scale, vec3d offset);

// Points spread evenly over the surface by area. `normals` may be NULL.
void soup_sample(const soup *scene, random_state *random, size_t count, vec3d *points,
                 vec3d *normals);

uint32_t soup_add_vertex(soup *scene, vec3d position);
void soup_add_face(soup *scene, uint32_t a, uint32_t b, uint32_t c);

// Closed shapes wind anticlockwise seen from outside; open ground, seen from above.
void soup_add_triangle(soup *scene, vec3d a, vec3d b, vec3d c);
void soup_add_quad(soup *scene, vec3d a, vec3d b, vec3d c, vec3d d); // split along a-c
void soup_add_ground(soup *scene, double half_width);                // a square in z = 0
void soup_add_box(soup *scene, vec3d low, vec3d high);
void soup_add_open_box(soup *scene, vec3d low, vec3d high); // with no top
void soup_add_room(soup *scene, vec3d low, vec3d high);     // six loose quads, mixed winding

// About 4 * rings^2 triangles. `roughness` is the height of its bumps, as a share of the radius.
void soup_add_sphere(soup *scene, vec3d centre, double radius, int rings, double roughness);

// 2 * cells^2 triangles of rolling hills, between -height and height.
void soup_add_terrain(soup *scene, double half_width, double height, int cells);

// Loose triangles, turned every way, that fill a ball.
void soup_add_leaves(soup *scene, random_state *random, vec3d centre, double radius,
                     double leaf_size, size_t count);

// blocks^2 buildings of mixed heights, standing on z = 0.
void soup_add_city(soup *scene, random_state *random, double half_width, int blocks);

#endif
