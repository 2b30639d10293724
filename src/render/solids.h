#ifndef SCAPHE_RENDER_SOLIDS_H
#define SCAPHE_RENDER_SOLIDS_H

#include "scene/scene.h"

// Whether each connected part of a mesh is closed and wound to face outwards. Its backs cannot then
// be seen from outside, unless it passes through itself and comes out inside out. False also if
// memory runs out.
bool is_solid(const scene_mesh *mesh);

// Six times the volume that a triangle adds to a closed mesh.
double triangle_volume(const scene_mesh *mesh, size_t triangle);

#endif
