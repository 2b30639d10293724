// What the tests of frustum tracing and of shadow maps share.
#ifndef SCAPHE_TESTS_GL_TRACING_H
#define SCAPHE_TESTS_GL_TRACING_H

#include "host.h"

// A floor 16 wide, with boxes, a rough ball and loose leaves within 3 of its middle.
soup cluttered_scene(void);

size_t pixel_count(const host *viewer);
uint8_t *copy_of_mask(const host *viewer); // the caller frees it

// To all or nothing, whichever is nearer.
void round_mask(host *viewer);

// Rewrites the host's vertex buffer from its soup.
void repose(const host *viewer);

// Gives the module and the CPU one mesh each to cast shadows with.
void replace_casters(host *viewer, const scaphe_gl_mesh *mesh, const scaphe_mesh *exact);

// Traces in each raster mode that the driver has, and fails unless their masks are the same.
mask_errors trace_every_way(host *viewer);

#endif
