// The lists of one chunk of casters; silhouettes.h explains them.
//
// Triangles and vertices are numbered through all of the chunk's copies. A side is two vertices in
// the direction in which a triangle that faces the light runs, with DOUBLE_SIDE set in the first if
// it counts twice. A cap is a triangle's number times 2, plus 1 if its back is to the light.
#include "gl/shaders/casters.glsl"
#include "lists.h"

layout(binding = METHOD_BLOCK, std140) uniform Chunk {
    uint first_copy, copy_count, vertex_count, edge_count;
    bool zero_to_one; // clip control is on
} chunk;

// The chunk's rules come as macros, since llvmpipe runs both sides of every branch. These values
// serve only to check the shaders.
#ifndef FACES
#define FACES LIT_FACES_OF_SOLIDS
#define CAPS CLIPPED_CAPS
#define WEIGHTED 1
#define COUNT_AT_EYE 1
#define MOVING 1
#endif
#ifndef SIDE_CORNERS
#define SIDE_CORNERS 6
#endif

layout(binding = TRIANGLE_UNIT) uniform usamplerBuffer welded_triangles;

const uint DOUBLE_SIDE = 1u << 31;

// Splits a number into the copy within the chunk, and the number within that copy.
uvec2 split_number(uint number, uint per_copy) {
#ifdef UNPLACED
    return uvec2(0, number);
#else
    return uvec2(number / per_copy, number % per_copy);
#endif
}

vec3 copy_vertex(uint copy, uint vertex) {
    return caster_vertex(vertex, int(chunk.first_copy + copy));
}

vec3 numbered_vertex(uint number) {
    uvec2 split = split_number(number & ~DOUBLE_SIDE, chunk.vertex_count);
    return copy_vertex(split.x, split.y);
}

// Neighbouring polygons must get the very same corners, even from different programs.
vec4 to_clip(vec4 local) {
    mat4 m = frame.clip_from_local;
    precise vec4 clip = m[0] * local.x + m[1] * local.y + m[2] * local.z + m[3] * local.w;
    return clip;
}

// Where the light throws a point: to infinity, or very far if the view is orthographic and cannot
// show infinity. A sun's direction is scaled to the scene, which helps the clipper's arithmetic.
vec4 thrown(vec3 position) {
    float scale = frame.light.w == 0 ? frame.reach : 1;
    float remnant = frame.eye.w == 0 ? 1.0 / (1 << 16) : 0;
    precise vec3 far = position * (frame.light.w + remnant) - frame.light.xyz * scale;
    return vec4(far, remnant);
}
