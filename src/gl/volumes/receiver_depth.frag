#version 430 core
// The depth that volumes are tested against, and the mask as it is where nothing blocks.
#define FRAME_FROM_FILL
#include "gl/shaders/receivers.glsl"

layout(location = 0) out vec4 mask;

void main() {
    Receiver receiver = receiver_at(ivec2(gl_FragCoord.xy));
    // Nothing is in front of 1, so such pixels are neither counted nor resolved.
    float below_one = 1 - 1.0 / (1 << 23);
    gl_FragDepth = receiver.kind == RECEIVER_EXPOSED ? min(receiver.nearness, below_one) : 1;
    mask = vec4(receiver.kind != RECEIVER_DARK);
}
