#version 430 core
// Copies a moving mesh's vertices from the host's buffer into its batch.
layout(local_size_x = 64) in;
#include "dispatch.glsl"
#include "gl/bindings.h"

layout(binding = POSITION_UNIT) uniform samplerBuffer source;
layout(binding = 0, rgba32f) uniform writeonly imageBuffer positions;
layout(location = 0) uniform int offset; // in floats, like the stride
layout(location = 1) uniform int stride;
layout(location = 2) uniform int first_vertex;
layout(location = 3) uniform int vertex_count;

void main() {
    int vertex = int(invocation_index());
    if (vertex < vertex_count) {
        int at = offset + vertex * stride;
        imageStore(positions, first_vertex + vertex,
                   vec4(texelFetch(source, at).x, texelFetch(source, at + 1).x,
                        texelFetch(source, at + 2).x, 0));
    }
}
