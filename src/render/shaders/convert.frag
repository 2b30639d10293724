#version 430 core
// Takes a sample to linear colour for summing or, with RESOLVE, the sum back to sRGB.
#include "colour.glsl"

layout(binding = 0) uniform sampler2D source;
layout(location = 0) uniform float weight;

out vec4 converted;

void main() {
    vec4 texel = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    vec3 straight = min(texel.rgb / max(texel.a, 1e-6), 1.0);
#ifdef RESOLVE
    converted = vec4(srgb_from_linear(straight), 1.0) * texel.a * weight;
#else
    converted = vec4(linear_from_srgb(straight), 1.0) * texel.a * weight;
#endif
}
