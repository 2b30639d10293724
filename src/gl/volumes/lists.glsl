// The lists of one chunk of casters; silhouettes.h explains them.
//
// Triangles and vertices are numbered through all of the chunk's copies. A side is two vertices in
// the direction in which a triangle that faces the light runs, with DOUBLE_SIDE set in the first if
// it counts twice. A cap is a triangle's number times 2, plus 1 if its back is to the light.
#include "gl/shaders/casters.glsl"
#include "lists.h"

layout(binding = METHOD_BLOCK, std140) uniform Chunk {
    uint first_copy, copy_count, vertex_count, edge_count;
    uint faces, caps;
    bool weighted, count_at_eye, moving;
    bool zero_to_one; // clip control is on
    uint side_corners; // 3 or 6
} chunk;

layout(binding = TRIANGLE_UNIT) uniform usamplerBuffer welded_triangles;

const uint DOUBLE_SIDE = 1u << 31;

// Splits a number into the copy within the chunk, and the number within that copy.
uvec2 split_number(uint number, uint per_copy) {
    uvec2 split = uvec2(0, number);
    if (batch.placed) {
        split = uvec2(number / per_copy, number % per_copy);
    }
    return split;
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
    precise vec4 far = vec4(position * (frame.light.w + remnant) - frame.light.xyz * scale, remnant);
    return far;
}
