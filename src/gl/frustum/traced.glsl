// For fragment shaders that read what gl_trace_frusta leaves.
#include "lists.glsl"

layout(location = 0) uniform int first_row;

ivec2 place_of_fragment() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    return texelFetch(places, (pixel.y - first_row) * frame.size.x + pixel.x).xy;
}
