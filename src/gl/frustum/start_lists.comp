#version 430 core
// Turns each row of counts into the starts of its lists. Rows take their room in any order.
#define WRITES_PLAN
#include "lists.glsl"

layout(local_size_x = GROUP_SIZE) in;

layout(binding = START_STORAGE, std430) buffer Counts {
    int counts[];
};

void main() {
    int index = int(gl_WorkGroupID.y), y = int(gl_GlobalInvocationID.x);
    Grid grid = grids[index];
    if (index >= grid_count || y >= grid.size.y) {
        return;
    }
    int first = cell_index(grid, 0, y), last = first + grid.size.x;
    int total = 0, longest = 0;
    for (int cell = first; cell < last; cell++) {
        total += counts[cell];
        longest = max(longest, counts[cell]);
    }
    atomicMax(grids[index].longest_row, total);
    atomicMax(repeats, grid_count * ((longest + MOST_TESTS - 1) / MOST_TESTS));
    int start = atomicAdd(listed_count, total);
    for (int cell = first; cell <= last; cell++) {
        int count = counts[cell];
        counts[cell] = start;
        start += count;
    }
}
