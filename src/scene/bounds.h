// Boxes around meshes. Every vertex counts, so readers leave none unused.
#ifndef SCAPHE_SCENE_BOUNDS_H
#define SCAPHE_SCENE_BOUNDS_H

#include "scene/scene.h"

scene_bounds empty_bounds(void);
void widen_by_mesh(scene_bounds *bounds, const scene_mesh *mesh);
void measure_bounds(loaded_scene *scene);

#endif
