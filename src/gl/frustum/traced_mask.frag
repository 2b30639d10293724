#version 430 core
#include "traced.glsl"

#include "gl/shaders/receivers.glsl"

out float mask;

void main() {
    ivec2 place = place_of_fragment();
    bool background = place.x == RECEIVER_BACKGROUND - RECEIVER_EXPOSED;
    mask = float(place.x < 0 ? background : !is_dark(slot_of(place)));
}
