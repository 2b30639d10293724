#version 430 core
// Lays a grid over each region, with cells in proportion to its receivers. Any choice here changes
// the speed, never the answer.
#define WRITES_PLAN
#include "gl/light_space/regions.glsl"
#include "lists.glsl"

layout(local_size_x = 1) in;

// Every triangle meets every grid, so one grid fewer is worth lists that are a little longer.
const float WORTH_OF_A_GRID = 0.01;

// The width of a cell in pixels, summed over the receivers.
float cost_of(Region region) {
    return region.weight * breadth_of(region) * inversesqrt(float(region.count));
}

// A plane through an edge is misplaced by a few roundings of the coordinates that make it and that
// are put into it: the casters', the light's and the receivers'.
float rounding_on_face(Region region) {
    vec3 reach = max(abs(region.low), abs(region.high));
    float lengths = length(frame.light.xyz) * frame.light.w + reach.z;
    float across = 4 * frame.rounding + lengths / float(1 << 21);
    return across / max(divisor_at(region.low.z), 1e-15) + max(reach.x, reach.y) / float(1 << 21);
}

Grid grid_over(Region region, int first_cell) {
    float rounding = max(rounding_on_face(region), 1e-30);
    vec2 extent = max(region.high.xy - region.low.xy, rounding);
    int cells = max(int(region.count) / RECEIVERS_PER_CELL, 1);
    vec2 finest = min(extent / rounding, min(cells, MAX_GRID_SIDE));
    ivec2 size;
    size.x = int(clamp(sqrt(cells * (extent.x / extent.y)), 1, max(finest.x, 1)));
    size.y = clamp(cells / size.x, 1, max(int(finest.y), 1));
    vec2 scale = size / extent;
    return Grid(region.low.xy, scale, size, first_cell, face_of(region), rounding * scale,
                region.high.z + 4 * rounding * divisor_at(region.high.z), 0, ivec4(0));
}

void main() {
    read_regions();
    float budget = total_cost() * WORTH_OF_A_GRID;
    while (join_cheapest(budget, MAX_GRIDS)) {
    }
    int first_cell = 0;
    for (int i = 0; i < region_count; i++) {
        Grid grid = grid_over(regions[i], first_cell);
        grids[i] = grid;
        first_cell += (grid.size.x + 1) * (grid.size.y + 1);
        for (int bin = regions[i].first_bin; bin <= regions[i].last_bin; bin++) {
            grid_of_bin[bin] = i;
        }
    }
    grid_count = region_count;
    listed_count = 0;
    repeats = 0;
}
