// Whether points with few decimals were rounded off a model's surfaces. Their digits cannot tell,
// since people type such numbers too. But rounded points scatter to both sides of a surface, within
// half a step of it, and leave the space just beyond empty.
#ifndef SCAPHE_SCENE_SCATTER_H
#define SCAPHE_SCENE_SCATTER_H

#include "scene/scene.h"

typedef struct scatter {
    double step; // of the points' last digit, if they crowd that close to surfaces; otherwise 0
    bool sure;   // false if they are too few or too regular to tell
} scatter;

// Looks for no step as fine as `points->rounded_to`. The positions' stride must be set.
scatter measure_scatter(const scaphe_receivers *points, const loaded_scene *const *scenes,
                        size_t scene_count);

#endif
