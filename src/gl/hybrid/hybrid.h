// Frustum-traced shadows at contact, blending into percentage-closer soft shadows. This folder is
// left out unless SCAPHE_HYBRID is defined; docs/soft-shadows.md says why one might want that.
#ifndef SCAPHE_GL_HYBRID_H
#define SCAPHE_GL_HYBRID_H

#include "gl/method.h"

extern const gl_method gl_hybrid_method;

#endif
