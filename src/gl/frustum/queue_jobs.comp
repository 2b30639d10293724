#version 430 core
// Drops the triangles that can block nothing, and queues the others by the work that they bring.
#include "jobs.glsl"

layout(local_size_x = GROUP_SIZE) in;

layout(binding = SUM_UNIT) uniform isamplerBuffer sums;
layout(binding = QUEUE_STORAGE, std430) buffer Lengths {
    int lengths[QUEUE_COUNT];
};
layout(binding = OUTPUT_STORAGE, std430) writeonly buffer Jobs {
    int jobs[];
};

const int ROWS_PER_INVOCATION = 4;
const int TESTS_PER_INVOCATION = 256;

int receivers_in(Grid grid, ivec4 box) {
    int below = cell_index(grid, box.x, box.y), above = cell_index(grid, box.x, box.w + 1);
    int width = box.z + 1 - box.x;
    return texelFetch(sums, above + width).x - texelFetch(sums, above).x -
           texelFetch(sums, below + width).x + texelFetch(sums, below).x;
}

struct Work {
    int first_grid, last_grid;
    int tests;      // at most
    int rows;       // in all its grids
    int most_rows;  // in one grid
    int row_length; // at most, for one row of each grid
};

// The share of its box that a triangle fills, roughly, so that a long sliver is not spread thin.
float fullness_of(mat3 seen) {
    vec3 along = is_sun() ? vec3(0, 0, 1) : normalize(seen[0] + seen[1] + seen[2]);
    vec3 u = cross(seen[1] - seen[0], along), v = cross(seen[2] - seen[0], along);
    float fullness = length(cross(u, v)) / max(dot(u, u), dot(v, v));
    return fullness < 1 ? fullness : 1;
}

int queue_for(Work work, float fullness) {
    int for_rows = (work.rows + ROWS_PER_INVOCATION - 1) / ROWS_PER_INVOCATION;
    int for_tests = int(work.tests * fullness) / TESTS_PER_INVOCATION;

    // Eight invocations in step either have eight short jobs, or share a long one. Then each has
    // one row of a grid at most, and a small enough part of it.
    int for_safety = work.tests <= MOST_TESTS / 8
                         ? 0
                         : max(ceiling_log2(work.most_rows), 3) +
                               ceiling_log2((work.row_length + MOST_TESTS - 1) / MOST_TESTS);
    return max(ceiling_log2(max(for_rows, for_tests)), for_safety);
}

void main() {
    int item = int(gl_GlobalInvocationID.x);
    if (item >= this_round.z) {
        return;
    }
    uvec3 vertices;
    mat3 seen = light_positions_of(corners_of(item, vertices));
    Work work = Work(MAX_GRIDS, 0, 0, 0, 0, 0);
    for (int i = 0; i < grid_count; i++) {
        ivec4 box = cell_box(seen, grids[i]);
        int tests = is_empty(box) ? 0 : receivers_in(grids[i], box), rows = box.w + 1 - box.y;
        work.rows += rows;
        if (tests > 0) {
            work = Work(min(work.first_grid, i), i, work.tests + tests, work.rows,
                        max(work.most_rows, rows),
                        work.row_length + min(tests, grids[i].longest_row));
        }
    }
    if (work.tests > 0) {
        int queue = queue_for(work, fullness_of(seen));
        jobs[queue * this_round.z + atomicAdd(lengths[queue], 1)] =
            pack_job(item, work.first_grid, work.last_grid);
    }
}
