#version 430 core
#include "screen.glsl"

void main() {
    gl_Position = screen_corner();
}
