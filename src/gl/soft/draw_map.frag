#version 430 core

#ifdef CUTOUT
#include "gl/shaders/casters.glsl"

in vec2 uv;
#endif

void main() {
#ifdef CUTOUT
    if (!caster_is_solid(uv)) {
        discard;
    }
#endif
}
