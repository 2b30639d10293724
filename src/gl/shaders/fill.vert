#version 430 core
// One triangle that covers the viewport, at a depth of 1.

void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 1, 1);
}
