// The irregular z-buffer. Each region of the light's view has a grid of cells, and each cell a list
// of receivers. The lists lie end to end in one array, so a run of cells in a row is one range.
#include "gl/light_space/light_space.glsl"
#include "layout.h"

struct Grid {
    vec2 low, scale; // a place on the face is in the cell (place - low) * scale
    ivec2 size;
    int first_cell, face;
    vec2 margin;    // how far rounding may move a triangle's outline, in cells
    float farthest; // of its receivers' depths
    int longest_row;
    ivec4 padding;
};

// The passes that write the plan bind it as storage; to the others it is a uniform block.
#ifdef WRITES_PLAN
layout(binding = PLAN_STORAGE, std140) buffer Plan {
#else
layout(binding = PLAN_BLOCK, std140) uniform Plan {
#endif
    int repeats; // of the casters, if they are rasterised: one per grid and layer
    int grid_count;
    int listed_count;
    int grid_of_bin[BIN_COUNT];
    Grid grids[MAX_GRIDS];
};

// Per pixel, as survey.comp keeps them, until the lists are built. After that, the lists.
layout(binding = RECEIVER_UNIT) uniform samplerBuffer receivers;

// Per pixel, its cell and its rank in that cell's list. A negative cell is as the survey's bin.
layout(binding = PLACE_UNIT) uniform isamplerBuffer places;

// Per cell, where its list starts.
layout(binding = START_UNIT) uniform isamplerBuffer starts;

// A bit per listed receiver.
layout(binding = DARK_IMAGE, r32ui) uniform uimageBuffer dark_bits;

// A grid has one more column and one more row than cells, which close its ranges.
int cell_index(Grid grid, int x, int y) {
    return grid.first_cell + y * (grid.size.x + 1) + x;
}

int start_of(int cell) {
    return texelFetch(starts, cell).x;
}

int slot_of(ivec2 place) {
    return start_of(max(place.x, 0)) + place.y;
}

bool is_dark(int slot) {
    return (imageLoad(dark_bits, slot >> 5).x >> (slot & 31) & 1u) != 0;
}
