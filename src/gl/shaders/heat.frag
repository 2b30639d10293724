#version 430 core
// Colours a count: a step for each doubling.
#include "gl/bindings.h"

layout(binding = METHOD_UNIT) uniform sampler2D counts;
layout(location = 0) out vec4 colour;

const float OPACITY = 0.8;

void main() {
    float count = texelFetch(counts, ivec2(gl_FragCoord.xy), 0).x;
    // Blue at 1, cyan at 2, green at 4, yellow at 8, red at 32, and white from 512 on.
    float level = log2(max(count, 1));
    vec3 heat = mix(vec3(0.02, 0.1, 1), vec3(0, 0.8, 0.9), clamp(level, 0, 1));
    heat = mix(heat, vec3(0.05, 0.8, 0.05), clamp(level - 1, 0, 1));
    heat = mix(heat, vec3(1, 0.9, 0), clamp(level - 2, 0, 1));
    heat = mix(heat, vec3(1, 0.02, 0), clamp((level - 3) / 2, 0, 1));
    heat = mix(heat, vec3(1), clamp((level - 5) / 4, 0, 1));
    colour = count == 0 ? vec4(0) : vec4(count < 0 ? vec3(1, 0, 1) : heat, 1) * OPACITY;
}
