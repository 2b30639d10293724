#version 430 core

in vec2 from_centre;
out vec4 picture;

void main() {
    float radius = length(from_centre);
    picture = vec4(radius > 0.75 ? vec3(0.75, 0.55, 0.0) : vec3(1.0, 0.9, 0.0), 1.0) *
              float(radius < 1.0);
}
