#version 430 core
#include "screen.glsl"
#include "view.glsl"
#undef view

flat out view_constants view;
flat out shaded_light first_light;

void main() {
    gl_Position = screen_corner();
    view = stored_view;
    first_light = lights[0];
}
