// A scene is prepared meshes, each placed any number of times, and one soup of all that moves.
#ifndef SCAPHE_TRACE_CASTERS_SCENE_H
#define SCAPHE_TRACE_CASTERS_SCENE_H

#include "trace/casters/cutouts.h"
#include "trace/casters/origin.h"
#include "trace/casters/prepared.h"

// From a mesh's local floats to the scene's.
typedef struct local_placement {
    float m[3][4];
} local_placement;

// The one formula for placing, for floats and for wide ones. Each step is monotonic under rounding,
// so the same steps on a box's least and greatest products bound all that is inside it.
#define PLACED_SUM(x_product, y_product, z_product, shift)                                         \
    ((((x_product) + (y_product)) + (z_product)) + (shift))

typedef struct instance {
    local_placement placement;
    bool is_placed; // if not, it stands as it is
    const prepared_mesh *mesh;
} instance;

typedef struct mesh_record {
    bool is_moving, is_placed;
    bool is_in_patches; // put off until it first moves, since many are traced only once
    soup_size size;
    soup_size start;       // of a moving mesh, or its first copy, in the scene's soup
    uint32_t first_cutout; // 0 if it is opaque

    // The rest is for placed meshes.
    whereabouts lies; // before it is placed; its origin is open until this is known
    double origin[3];
    box bounds;
    local_soup own;         // if it moves
    prepared_mesh prepared; // if not
    buffer placements;      // scaphe_placement, as given, since either origin may be chosen later
    size_t placement_count;
} mesh_record;

struct scaphe_scene {
    scaphe_allocator allocator;
    double origin[3];
    bool has_origin; // false while nothing in the scene casts, so that any origin would do
    mesh_record *meshes;
    size_t mesh_count;
    cutout_table cutouts;

    prepared_mesh fixed; // all meshes that are neither moving nor placed
    size_t instance_count;
    size_t prepared_triangle_count; // counting each instance's
    buffer instance_memory;         // holds the next two
    instance *instances;
    box_node *instance_nodes;

    local_soup moving;
    soup_size first_copy; // the copies of placed moving meshes come after the other moving meshes
};

#endif
