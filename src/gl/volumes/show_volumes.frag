#version 430 core
// Silhouettes and sides as overlays, hidden by what the host drew. Colours are premultiplied.
#include "gl/shaders/receivers.glsl"

layout(location = 0) out vec4 colour;

void main() {
    float surface = nearness_at(ivec2(gl_FragCoord.xy));
#ifdef SILHOUETTES
    // A line lies on its surface, so it may be a few pixels' widths behind it.
    vec3 here = window_to_local(gl_FragCoord.xyz);
    float slack = distance(here, window_to_local(gl_FragCoord.xyz + vec3(6, 0, 0)));
    bool seen = gl_FragCoord.z >= surface ||
                distance(here, window_to_local(vec3(gl_FragCoord.xy, surface))) < slack;
    colour = seen ? vec4(1, 0, 0, 1) : vec4(0);
#else
    colour = gl_FragCoord.z > surface ? vec4(0.02, 0.75, 0.05, 1) * 0.16 : vec4(0);
#endif
}
