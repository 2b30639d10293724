#ifndef SCAPHE_APP_SUN_BURIED_H
#define SCAPHE_APP_SUN_BURIED_H

#include "app/sun/grid.h"
#include "app/sun/sky.h"

// Where a wall stands on the ground, a cell's sensor may be inside while part of the cell is out in
// the sun, which would draw a dark fringe. For each unlit cell whose centre is hidden from the eye,
// this replaces its value with that of a corner which is in sight. It is for pictures alone.
scaphe_status show_buried_cells(const surroundings *world, const sun_list *suns, bool cosine,
                                const sensor_grid *grid, vec3d eye, double *values,
                                scaphe_error *error);

#endif
