#version 430 core
// Lists each edge whose triangles' sides do not cancel.
#include "append.glsl"

layout(binding = EDGE_UNIT) uniform usamplerBuffer edges;
layout(binding = LIST_UNIT) uniform isamplerBuffer facings;

int count_use(uint use, uint copy) {
    uint triangle = use == NO_USE ? 0 : copy * batch.triangle_count + use / 2;
    int facing = texelFetch(facings, int(triangle)).x;
    return use == NO_USE ? 0 : use % 2 == 0 ? facing : -facing;
}

void main() {
    uint number = invocation_index();
    if (number >= chunk.edge_count * chunk.copy_count) {
        return;
    }
    uvec2 split = split_number(number, chunk.edge_count);
    uvec4 edge = texelFetch(edges, int(split.y));
    int count = count_use(edge.z, split.x) + count_use(edge.w, split.x);
    if (count != 0) {
        uint first = split.x * chunk.vertex_count;
        append_side(first + edge.x, first + edge.y, count);
    }
}
