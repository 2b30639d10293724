#version 430 core
// Makes a summed-area table: at each cell, the number of receivers to its left and below it.
#include "lists.glsl"

layout(local_size_x = GROUP_SIZE) in;

layout(binding = OUTPUT_STORAGE, std430) writeonly buffer Sums {
    int new_sums[];
};

void main() {
    int index = int(gl_WorkGroupID.y), x = int(gl_GlobalInvocationID.x);
    Grid grid = grids[index];
    if (index >= grid_count || x > grid.size.x) {
        return;
    }
    int sum = 0;
    for (int y = 0; y <= grid.size.y; y++) {
        int cell = cell_index(grid, x, y);
        new_sums[cell] = sum;
        sum += start_of(cell) - start_of(cell - x);
    }
}
