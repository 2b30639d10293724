#version 430 core
#include "caster_box.glsl"

#include "gl/shaders/casters.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(location = 0) uniform uint vertex_count;
layout(location = 1) uniform uint copy_count;

#include "gl/shaders/dispatch.glsl"

void main() {
    uint runs = (vertex_count + VERTEX_RUN - 1) / VERTEX_RUN;
    uint copy = invocation_index() / runs, first = invocation_index() % runs * VERTEX_RUN;
    if (copy >= copy_count) {
        return;
    }
    vec3 low = vec3(3e38), high = vec3(-3e38);
    for (uint vertex = first; vertex < min(first + VERTEX_RUN, vertex_count); vertex++) {
        vec3 local = caster_vertex(vertex, int(copy));
        low = min(low, local);
        high = max(high, local);
    }
    for (int i = 0; i < 3; i++) {
        RAISE(moving_minus_low[i], -low[i])
        RAISE(moving_high[i], high[i])
    }
}
