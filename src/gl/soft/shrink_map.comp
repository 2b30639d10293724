#version 430 core
// Fills a level of the pyramid with the most closeness of each block of the level below, or of the
// map.
#include "layout.h"

layout(local_size_x = GROUP_SIZE) in;
layout(location = 0) uniform int bits;

layout(binding = MAP_UNIT) uniform sampler2D map;
layout(binding = PYRAMID_STORAGE, std430) buffer Pyramid {
    float pyramid[];
};

void main() {
    int index = int(gl_GlobalInvocationID.x);
    ivec2 block = ivec2(index & (1 << bits) - 1, index >> bits);
    if (block.y >= 1 << bits) {
        return;
    }
    float most = 0;
#ifdef FROM_MAP
    // Two texels of each row and column, which even a line one texel wide seldom slips between.
    for (int i = 0; i < 16; i++) {
        ivec2 texel = ivec2(i, 3 * i + i / 8 * 4) & 7;
        most = max(most, texelFetch(map, (block << PYRAMID_SHIFT) + texel, 0).x);
    }
#else
    for (int i = 0; i < 4; i++) {
        ivec2 below = 2 * block + ivec2(i % 2, i / 2);
        most = max(most, pyramid[PYRAMID_INDEX(bits + 1, below.x, below.y)]);
    }
#endif
    pyramid[PYRAMID_INDEX(bits, block.x, block.y)] = most;
}
