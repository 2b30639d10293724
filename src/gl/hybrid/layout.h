// For C and GLSL.
#ifndef SCAPHE_GL_HYBRID_LAYOUT_H
#define SCAPHE_GL_HYBRID_LAYOUT_H

#define GAP_IMAGE 1

#endif
