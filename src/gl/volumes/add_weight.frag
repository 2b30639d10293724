#version 430 core
// Crossing a volume's front enters it, and crossing its back leaves.

flat in float weight;
layout(location = 0) out vec4 count;

void main() {
    count = vec4(gl_FrontFacing ? weight : -weight);
}
