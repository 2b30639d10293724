// One ordinary scene with every kind of mesh, and receivers on it.
#ifndef SCAPHE_TRACE_FIXTURE_H
#define SCAPHE_TRACE_FIXTURE_H

#include "trace/harness.h"

enum { PREPARED_MESH, MOVING_MESH, PLACED_MESH, CUTOUT_MESH, FIXTURE_MESHES };
enum { FIXTURE_PLACEMENTS = 40 };

typedef struct fixture {
    soup shapes[FIXTURE_MESHES];
    scaphe_mesh meshes[FIXTURE_MESHES];
    scaphe_placement placements[FIXTURE_PLACEMENTS]; // the mesh starts with half of them
    scaphe_light sun, lamp;
    scaphe_receivers receivers; // with normals
    vec3d *points;
    size_t count;
} fixture;

// `detail` is about the square root of the count of triangles.
fixture *fixture_create(int detail, size_t receiver_count);
void fixture_free(fixture *self);

scaphe_scene *fixture_scene(const fixture *self, scaphe_tracer *tracer);

// The answers of a fresh tracer on one thread, which the caller frees.
uint8_t *fixture_answers(const fixture *self, const scaphe_light *light);

#endif
