#version 430 core
// A square around each light that has a place.
#include "view.glsl"

layout(location = 0) uniform float height_over_width;

out vec2 from_centre;

const float RADIUS = 0.008; // as a share of the picture's height

void main() {
    vec4 light = lights[gl_InstanceID].offset;
    from_centre = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    gl_Position = clip_from_offset * vec4(light.xyz, 1.0);
    gl_Position.xy +=
        from_centre * vec2(height_over_width, 1.0) * 2.0 * RADIUS * gl_Position.w * light.w;
}
