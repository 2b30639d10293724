#version 430 core
// Multiplies the instance count of each indirect draw.
#include "layout.h"

layout(local_size_x = GROUP_SIZE) in;

struct Draw {
    uint index_count, instance_count, first_index, base_vertex, base_instance;
};

layout(binding = BIN_STORAGE, std430) readonly buffer Repeats {
    uint repeats;
};
layout(binding = SURVEY_STORAGE, std430) buffer Draws {
    Draw draws[];
};
layout(location = 0) uniform uint draw_count;

void main() {
    if (gl_GlobalInvocationID.x < draw_count) {
        draws[gl_GlobalInvocationID.x].instance_count *= repeats;
    }
}
