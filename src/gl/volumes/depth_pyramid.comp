#version 430 core
// One level of a pyramid of least nearness. Only texels that touch the picture are of use.
#include "gl/shaders/frame.glsl"
#include "lists.h"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = PICTURE_UNIT) uniform sampler2D source;
layout(binding = PYRAMID_IMAGE, r32f) uniform writeonly image2D target;
layout(location = 0) uniform int level;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec4 least = vec4(1);
#ifdef FROM_PIXELS
    vec2 per_pixel = 1 / vec2(frame.size);
    for (int y = 1; y < PYRAMID_TILE; y += 2) {
        for (int x = 1; x < PYRAMID_TILE; x += 2) {
            vec2 between_four = vec2(texel * PYRAMID_TILE + ivec2(x, y));
            least = min(least, textureGather(source, between_four * per_pixel));
        }
    }
#else
    ivec2 last = (frame.size - 1) / (PYRAMID_TILE << (level - 1));
    for (int i = 0; i < 4; i++) {
        least[i] = texelFetch(source, min(2 * texel + ivec2(i % 2, i / 2), last), level - 1).x;
    }
#endif
    imageStore(target, texel, vec4(min(min(least.x, least.y), min(least.z, least.w))));
}
