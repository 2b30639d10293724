#version 430 core
// Coverage by the rasteriser, with a pixel for each cell: draws a trapezium around the triangle.
// It reaches half a cell further, to the centre of each cell that the triangle touches, unless
// CONSERVATIVE rasterisation does that. Either way it is wider than the rasteriser's snapping, so
// no sliver collapses.
#include "coverage.glsl"
#include "frustum.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 4) out;

in Corner {
    vec3 local;
    vec2 uv;
    int repeat;
} corner[];

out Cover {
#include "cover.glsl"
} cover;

const float SNAPPING = 1.0 / 16;

// Of the box's side and the lines that bound the frustum on that side (-1 for the left), the
// tightest: its x at the bottom and at the top.
vec2 tightest_side(mat3 outline, vec2 heights, float box_side, float side) {
    vec3 bottom = crossings_at(outline, heights[0]), top = crossings_at(outline, heights[1]);
    vec2 best = vec2(box_side);
    for (int i = 0; i < 3; i++) {
        bool near_grid = abs(bottom[i]) < 2 * MAX_GRID_SIDE && abs(top[i]) < 2 * MAX_GRID_SIDE;
        bool tighter = side * (bottom[i] + top[i]) < side * (best[0] + best[1]);
        best = side * outline[0][i] < 0 && near_grid && tighter ? vec2(bottom[i], top[i]) : best;
    }
    return best;
}

void main() {
    Grid grid = grids[corner[0].repeat % grid_count];
    mat3 corners = mat3(corner[0].local, corner[1].local, corner[2].local);
    ivec4 box = cell_box(light_positions_of(corners), grid);
    if (is_empty(box)) {
        return;
    }
    mat4 planes = frustum_planes(corners);
    mat3 outline = outline_of(planes, grid, 0.5 + SNAPPING);
#ifdef CONSERVATIVE
    mat3 drawn = outline_of(planes, grid, SNAPPING);
#else
    mat3 drawn = outline;
#endif
    vec4 around = box + vec4(0, 0, 1, 1);
    vec2 left = tightest_side(drawn, around.yw, around.x, -1);
    vec2 right = max(tightest_side(drawn, around.yw, around.z, 1), left);
    for (int i = 0; i < 4; i++) {
        vec2 cell = vec2((i & 1) == 0 ? left[i / 2] : right[i / 2], around.yw[i / 2]);
        gl_Position = vec4(cell * 2 / MAX_GRID_SIDE - 1, 0, 1);
        cover.sides_from_local = planes;
        cover.outline = outline;
        cover.box = box;
        cover.lists = ivec3(grid.first_cell, grid.size.x + 1, corner[0].repeat / grid_count);
#ifdef CUTOUT
        cover.uvs = mat3x2(corner[0].uv, corner[1].uv, corner[2].uv);
#endif
        EmitVertex();
    }
}
