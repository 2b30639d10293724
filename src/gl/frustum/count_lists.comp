#version 430 core
// Gives each receiver its cell, and its rank among that cell's.
#include "pixel_pass.glsl"

layout(binding = START_STORAGE, std430) buffer Counts {
    int counts[];
};
layout(binding = OUTPUT_STORAGE, std430) writeonly buffer Places {
    ivec2 new_places[];
};

void take_pixel(int pixel) {
    vec4 receiver = texelFetch(receivers, pixel);
    ivec2 place = ivec2(receiver.w, 0);
    if (place.x >= 0) {
        Grid grid = grids[grid_of_bin[place.x]];
        vec3 projected = project_to_face(light_position_of(receiver.xyz), place.x / OCTAVE_COUNT);
        ivec2 cell = clamp(ivec2((projected.xy - grid.low) * grid.scale), ivec2(0), grid.size - 1);
        place.x = cell_index(grid, cell.x, cell.y);
        place.y = atomicAdd(counts[place.x], 1);
    }
    new_places[pixel] = place;
}
