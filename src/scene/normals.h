// Normals for a mesh that has none.
#ifndef SCAPHE_SCENE_NORMALS_H
#define SCAPHE_SCENE_NORMALS_H

#include "scene/scene.h"

// Vertices on a crease are stored once for each side. Returns false if memory runs out.
bool make_smooth_normals(scaphe_tracer *tracer, scene_mesh *mesh);

#endif
