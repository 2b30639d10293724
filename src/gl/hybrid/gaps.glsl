// Put before the frustum test, this makes it find each receiver's nearest blocker. A gap is the
// multiple of towards_light that leads there. It is held with its bits flipped, so that 0 is none.
#include "layout.h"

layout(binding = GAP_IMAGE, r32ui) uniform uimageBuffer gaps;

bool note_gap(int slot, float gap) {
    imageAtomicMax(gaps, slot, ~floatBitsToUint(abs(gap)));
    return false;
}

#define SETTLES(slot, position, sides, m)                                                          \
    note_gap(slot, sides.w / dot(transpose(m)[3].xyz, towards_light(position)))
