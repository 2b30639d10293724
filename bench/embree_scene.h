// Embree's hierarchies over a list of casters.
#ifndef SCAPHE_BENCH_EMBREE_SCENE_H
#define SCAPHE_BENCH_EMBREE_SCENE_H

#include "casters.h"

typedef enum embree_build {
    EMBREE_WATERTIGHT, // for finding receivers and reference masks; never timed
    EMBREE_STATIC,     // high quality, with spatial splits
    EMBREE_REBUILT,    // moving meshes are rebuilt at low quality
    EMBREE_REFITTED,
} embree_build;

// Geometry i is mesh i; a placed mesh is an instance array.
typedef struct embree_scene {
    RTCScene handle;
    const caster_list *casters; // borrowed
} embree_scene;

embree_scene embree_scene_create(const bench *self, const caster_list *casters, embree_build build);
void embree_scene_free(embree_scene *scene);

// Declares the vertices or placements of each moving mesh new, and rebuilds or refits.
void embree_scene_renew(const embree_scene *scene);

#endif
