// Constants that the shadow volumes' C and GLSL share.
#ifndef SCAPHE_GL_VOLUMES_LISTS_H
#define SCAPHE_GL_VOLUMES_LISTS_H

#include "gl/bindings.h"

#define LIST_GROUP_SIZE 64
#define NO_USE 0xffffffffu

// Which triangles cast.
#define BOTH_FACES 0
#define LIT_FACES_OF_SOLIDS 1 // and both faces of the rest
#define LIT_FACES 2

// Which of them are listed as caps.
#define NO_CAPS 0
#define CLIPPED_CAPS 1 // those that may reach in front of the near plane
#define ALL_CAPS 2

// From METHOD_UNIT on. GLSL 4.3 takes only plain numbers as bindings.
#define TRIANGLE_UNIT 7
#define EDGE_UNIT 8
#define SOLID_UNIT 9
#define LIST_UNIT 10 // whichever list is being read
#define SPAN_UNIT 11
#define PICTURE_UNIT 12 // whichever 2D texture is being read

#define FACING_IMAGE 0
#define SIDE_IMAGE 1
#define CAP_IMAGE 2
#define SPAN_IMAGE 3
#define PYRAMID_IMAGE 4

// The side of a texel of the depth pyramid's first level, in pixels.
#define PYRAMID_TILE 8

#endif
