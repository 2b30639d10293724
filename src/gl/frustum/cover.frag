#version 430 core
// Tests one layer of a cell's list. Only a list of over MOST_TESTS receivers has several.
#include "frustum.glsl"

in Cover {
#include "cover.glsl"
} cover;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    if (clamp(at, cover.box.xy, cover.box.zw) != at ||
        any(lessThan(cover.outline * vec3(gl_FragCoord.xy, 1), vec3(0)))) {
        discard;
    }
    Frustum frustum;
    frustum.sides_from_local = cover.sides_from_local;
#ifdef CUTOUT
    frustum.uvs = cover.uvs;
#endif
    int cell = cover.lists.x + at.y * cover.lists.y + at.x;
    int begin = start_of(cell) + cover.lists.z * MOST_TESTS;
    trace_receivers(frustum, begin, min(begin + MOST_TESTS, start_of(cell + 1)));
}
