// Random scenes, lights and receivers, aimed at the places where rounding decides the answer.
#ifndef SCAPHE_TRACE_TRIAL_H
#define SCAPHE_TRACE_TRIAL_H

#include "support/soup.h"
#include "trace/oracle.h"

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

static inline bool one_in(random_state *random, size_t chances) {
    return random_below(random, chances) == 0;
}

// A copy with a random stride, in a block that ends with the last number. The caller frees `data`.
scaphe_points scatter_points(random_state *random, const vec3d *points, size_t count,
                             scaphe_number type);

// Scenes ------------------------------------------------------------------------------------------

typedef enum shape_kind {
    SHAPE_LATTICE, // whole coordinates, so that rays meet edges and corners exactly
    SHAPE_LOOSE,
    SHAPE_SLIVERS, // and triangles of no area
    SHAPE_CLOSED,
    SHAPE_TERRAIN,
    SHAPE_CITY,
    SHAPE_LAYERS, // duplicates, and sheets a few floats apart
    SHAPE_MIXED_SIZES,
    SHAPE_KIND_COUNT,
} shape_kind;

typedef enum aim_kind {
    AIM_ANYWHERE,
    AIM_AT_OUTLINES, // each ray passes within a few floats of an edge or a corner
    AIM_EDGE_ON,     // the light all but lies in the first triangle's plane, and rays cross that
} aim_kind;

typedef struct trial_plan {
    shape_kind shape;
    size_t triangle_count; // roughly
    double scale;
    vec3d offset;
    bool placed;
    aim_kind aim;
} trial_plan;

enum { MAX_TRIAL_MESHES = 3 };

typedef struct trial_scene {
    trial_plan plan;
    scaphe_mesh meshes[MAX_TRIAL_MESHES];
    size_t mesh_count;
} trial_scene;

// Any shape, at a scale from 1e-6 to 1e9, and now and then placed or far from zero.
trial_plan random_plan(random_state *random, size_t triangle_count);

trial_scene trial_scene_create(random_state *random, trial_plan plan);
void trial_scene_free(trial_scene *scene);

// Lights and receivers ----------------------------------------------------------------------------

scaphe_light trial_light(random_state *random, const trial_plan *plan, const oracle *judge);

scaphe_receivers trial_receivers_create(random_state *random, const trial_plan *plan,
                                        const oracle *judge, const scaphe_light *light,
                                        size_t count);
void trial_receivers_free(scaphe_receivers *receivers);

#endif
