// Which triangles meet at which edges, once vertices at the same position count as one.
#ifndef SCAPHE_GL_VOLUMES_TOPOLOGY_H
#define SCAPHE_GL_VOLUMES_TOPOLOGY_H

#include "gl/casters.h"

// Fills the batch's `topology` unless that is done. It reads the batch back, so it stalls once.
bool gl_need_topology(scaphe_gl *gl, caster_batch *batch);

#endif
