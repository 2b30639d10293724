#version 430 core
// From counts to a mask, or to a heat map's numbers. With no variant chosen it writes 0.
#include "gl/shaders/receivers.glsl"
#include "lists.h"
#include "tally.glsl"

layout(location = 0) out vec4 result;

#if defined(STENCIL_COUNTS)
layout(binding = PICTURE_UNIT) uniform usampler2D stencil;

float count_at(ivec2 pixel) {
    return float(bitfieldExtract(int(texelFetch(stencil, pixel, 0).x), 0, 8));
}
#else
layout(binding = PICTURE_UNIT) uniform sampler2D counts;
layout(binding = METHOD_BLOCK, std140) uniform Tally { TALLY_MEMBERS } tally;

float count_at(ivec2 pixel) {
    return texelFetch(counts, pixel, 0).x + float(tally.doubtful == 0 ? tally.count_at_eye : 0);
}
#endif

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#if defined(WIDE_MASK)
    result = vec4(count_at(pixel) <= 0);
#elif defined(WIDE_COUNTS) || defined(STENCIL_COUNTS)
    result = vec4(receiver_at(pixel).kind == RECEIVER_EXPOSED ? count_at(pixel) : 0);
#else
    result = vec4(0);
#endif
}
