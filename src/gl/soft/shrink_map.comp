#version 430 core
// Fills a level of the pyramid with the most closeness of each block of the level below, or of the
// map.
#include "layout.h"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = LEVEL_IMAGE, r32f) writeonly uniform image2D level;

#ifdef FROM_MAP
layout(binding = MAP_UNIT) uniform sampler2D map;
#else
layout(binding = LEVEL_BELOW_IMAGE, r32f) readonly uniform image2D level_below;
#endif

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    float most = 0;
#ifdef FROM_MAP
    // Two texels of each row and column, which even a line one texel wide seldom slips between.
    for (int i = 0; i < 16; i++) {
        ivec2 texel = ivec2(i & 7, (3 * i + (i >> 3) * 4 + (i >> 2 & 1)) & 7);
        most = max(most, texelFetch(map, (block << PYRAMID_SHIFT) + texel, 0).x);
    }
#else
    for (int i = 0; i < 4; i++) {
        most = max(most, imageLoad(level_below, 2 * block + ivec2(i & 1, i >> 1)).x);
    }
#endif
    imageStore(level, block, vec4(most));
}
