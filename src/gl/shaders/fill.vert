#version 430 core
// One triangle that covers the viewport, at a depth of 1.
#include "frame.glsl"

layout(location = 0) flat out FrameFields frame_copy;

void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 1, 1);
    frame_copy = frame;
}
