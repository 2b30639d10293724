// Shadow maps, fitted on the GPU to the receivers that the camera sees.
#ifndef SCAPHE_GL_MAPS_H
#define SCAPHE_GL_MAPS_H

#include "gl/light_space/light_space.h"
#include "gl/soft/layout.h"

// Draws an atlas for the bins of the last survey, and binds what lookup.glsl reads. If `soft`, it
// has room for penumbras, and penumbra.glsl can read it too.
bool gl_draw_map(const gl_call *call, bool soft);

extern const gl_method gl_map_method, gl_pcss_method;

#endif
