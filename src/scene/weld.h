// Finding the vertices that stand in one place.
#ifndef SCAPHE_SCENE_WELD_H
#define SCAPHE_SCENE_WELD_H

#include <stddef.h>
#include <stdint.h>

// For each position, the index of the first equal one. NULL if memory runs out; free the result.
uint32_t *weld_positions(const double *positions, size_t count);

#endif
