#version 430 core
#include "traced.glsl"

out float list_length;

void main() {
    int cell = place_of_fragment().x;
    list_length = cell < 0 ? 0 : start_of(cell + 1) - start_of(cell);
}
