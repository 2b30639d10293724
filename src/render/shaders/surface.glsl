// What surface.vert hands on. Each shader defines PASSED first, as out or in.
#include "view.glsl"

PASSED vec3 offset;

// The size of the numbers that the position was made from, along each axis, which bounds its error.
PASSED vec3 magnitude;

#ifdef SMOOTH
PASSED vec4 tangent_plane; // the normal, and its product with the offset
PASSED float near_terminator;
#endif
#if defined(TEXTURED) || defined(CUT_OUT)
PASSED vec2 uv;
#endif
#ifdef COLOURED
PASSED vec3 vertex_colour;
#endif
