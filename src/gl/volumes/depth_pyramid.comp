#version 430 core
// One level of a pyramid of least nearness. Only texels that touch the picture are of use.
#include "gl/shaders/frame.glsl"
#include "lists.h"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = PICTURE_UNIT) uniform sampler2D source;
layout(binding = PYRAMID_IMAGE, r32f) uniform writeonly image2D target;
layout(location = 0) uniform int level;

void main() {
#ifdef FROM_PIXELS
    const int SIDE = PYRAMID_TILE;
    int source_level = 0;
#else
    const int SIDE = 2;
    int source_level = level - 1;
#endif
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 last = (frame.size - 1) / ((PYRAMID_TILE << level) / SIDE);
    float least = 1;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            least = min(least, texelFetch(source, min(texel * SIDE + ivec2(x, y), last), source_level).x);
        }
    }
    imageStore(target, texel, vec4(least));
}
