// Sizes and binding points of shadow maps, for C and GLSL. They leave frustum tracing's free.
#ifndef SCAPHE_GL_SOFT_LAYOUT_H
#define SCAPHE_GL_SOFT_LAYOUT_H

#include "gl/light_space/layout.h"

#define MAX_TILES 16
#define VERTEX_RUN 32 // for each invocation that bounds moving casters

// The pyramid's first level has a texel for each square of 2^this texels of the map.
#define PYRAMID_SHIFT 3

// The pyramid is a buffer, in which the level with sides of 2^bits texels starts at 4^bits.
#define PYRAMID_INDEX(bits, x, y) ((1 << 2 * (bits)) + ((y) << (bits)) + (x))

#define ATLAS_BLOCK 5
#define ATLAS_BYTES (16 + 16 * BIN_COUNT + 64 * MAX_TILES)
#define ATLAS_STORAGE 6
#define BOX_STORAGE SURVEY_STORAGE

#define MAP_UNIT 12
#define PYRAMID_UNIT 13
#define PYRAMID_STORAGE 7

#endif
