// The rule of docs/exactness.md, applied to every triangle in turn with GMP's integers. It shares
// no code with the tracer.
#ifndef SCAPHE_TRACE_ORACLE_H
#define SCAPHE_TRACE_ORACLE_H

#include "support/vec3.h"

// Local coordinates: floats, held as doubles.
typedef struct oracle_triangle {
    vec3d corners[3];
    const scaphe_mesh *mesh;
    size_t index; // within the mesh
} oracle_triangle;

typedef struct oracle {
    vec3d origin;
    oracle_triangle *triangles;
    size_t triangle_count;
    struct oracle_ball *balls; // one around each run of triangles
} oracle;

// Borrows the meshes. The bounds of a placed one must hold its own zero, so that it has no origin
// of its own.
oracle oracle_create(const scaphe_mesh *meshes, size_t mesh_count, const scaphe_scene *scene);
void oracle_free(oracle *self);

typedef struct verdict {
    // Bit s is set if scaphe_shadow s is right. There is one such bit, except on the rim of a spot
    // or the border of a cut-out's texel, where the tracer is not exact.
    unsigned allowed;
    const oracle_triangle *blocker; // may be NULL
} verdict;

verdict oracle_judge(const oracle *self, const scaphe_light *light,
                     const scaphe_receivers *receivers, size_t index);

// Vector `index`, of `dimensions` numbers.
vec3d read_point(const scaphe_points *points, size_t index, int dimensions);

vec3d rounded_to_floats(vec3d exact);
double largest_magnitude(vec3d a);

#endif
