#version 430 core
#include "gl/shaders/casters.glsl"

layout(location = POSITION_ATTRIBUTE) in vec3 position;
layout(location = UV_ATTRIBUTE) in vec2 uv;
layout(location = 0) uniform int copy_count;

out Corner {
    vec3 local;
    vec2 uv;
    int repeat;
} corner;

void main() {
    corner.local = place_caster(position, gl_InstanceID % copy_count);
    corner.uv = uv;
    corner.repeat = gl_InstanceID / copy_count;
}
