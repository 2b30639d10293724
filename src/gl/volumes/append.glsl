// Adding to the lists. Each draw command's vertex count is also its list's length.
#include "lists.glsl"
#include "tally.glsl"

layout(local_size_x = LIST_GROUP_SIZE) in;
#include "gl/shaders/dispatch.glsl"

layout(binding = 0, std430) buffer Tally { TALLY_MEMBERS } tally;
layout(binding = SIDE_IMAGE, rg32ui) uniform writeonly uimageBuffer side_list;

// For each vertex, how far from it the visible part of its sides starts and ends: the bits of two
// floats that are not negative, and so compare as integers.
layout(binding = SPAN_IMAGE, r32ui) uniform uimageBuffer spans;

// `count` is from -2 to 2, and not 0. It is positive if the side runs from `low` to `high`.
void append_side(uint low, uint high, int count) {
    bool twice = abs(count) == 2;
    uvec4 side = uvec4(count > 0 ? uvec2(low, high) : uvec2(high, low), 0, 0);
    side.x |= twice && WEIGHTED != 0 ? DOUBLE_SIDE : 0;
    twice = twice && WEIGHTED == 0;
    uint slot = atomicAdd(tally.sides.x, twice ? 2 * SIDE_CORNERS : SIDE_CORNERS) / SIDE_CORNERS;
    imageStore(side_list, int(slot), side);
    if (twice) {
        imageStore(side_list, int(slot) + 1, side);
    }
    if (COUNT_AT_EYE != 0) {
        if (slot % LIST_GROUP_SIZE == 0 && slot < LIST_GROUP_SIZE * MAX_GROUPS_IN_ROW) {
            atomicAdd(tally.side_groups.x, 1);
        }
        imageStore(spans, int(2 * low), uvec4(~0u));
        imageStore(spans, int(2 * low + 1), uvec4(0));
        imageStore(spans, int(2 * high), uvec4(~0u));
        imageStore(spans, int(2 * high + 1), uvec4(0));
    }
}
