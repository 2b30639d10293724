// Around the vertices of moving casters, as they are now, in local coordinates. It starts as zeros
// and grows like a bin.
#include "gl/light_space/bins.glsl"
#include "layout.h"

layout(binding = BOX_STORAGE, std430) buffer MovingBox {
    uint moving_minus_low[3], moving_high[3];
};
