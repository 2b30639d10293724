// Put before the frustum test, this makes it find each receiver's nearest blocker. A gap is the
// multiple of towards_light that leads there. It is held with its bits flipped, so that 0 is none.
#include "layout.h"

layout(binding = GAP_IMAGE, r32ui) uniform uimageBuffer gaps;

void note_gap(int slot, vec3 position, vec4 plane, vec3 towards) {
    float gap = abs(dot(plane, vec4(position, 1)) / dot(plane.xyz, towards));
    imageAtomicMax(gaps, slot, ~floatBitsToUint(gap));
}

#define NOTE_HIT note_gap
