// Choosing the point that is subtracted before positions are rounded to floats.
#ifndef SCAPHE_TRACE_CASTERS_ORIGIN_H
#define SCAPHE_TRACE_CASTERS_ORIGIN_H

#include <scaphe/scaphe.h>

// The meshes have passed mesh_check.
void choose_origin(const scaphe_mesh *meshes, size_t mesh_count, double origin[3]);

#endif
