// Choosing the point that is subtracted before positions are rounded to floats.
#ifndef SCAPHE_TRACE_CASTERS_ORIGIN_H
#define SCAPHE_TRACE_CASTERS_ORIGIN_H

#include <scaphe/scaphe.h>

// Where most corners lie on each axis, so that a stray object at zero does not cost a city its
// millimetres. Triangles that are mere points, as in a zeroed buffer, do not count.
typedef struct whereabouts {
    double marks[3][3]; // the 10th, 50th and 90th percentiles, as points
    bool is_known;      // false if no triangle counts
} whereabouts;

// The meshes have passed mesh_check.
whereabouts find_whereabouts(const scaphe_mesh *meshes, size_t mesh_count);

// The same for copies of a mesh whose own whereabouts are all that is left of it.
whereabouts place_whereabouts(const whereabouts *own, const scaphe_placement *placements,
                              size_t count);

// Zero if they are not known.
void choose_origin(const whereabouts *found, double origin[3]);

#endif
