// The cells that a triangle may touch. Nothing here clips the triangle, which may pass behind the
// light or reach far beyond the grid.
#include "lists.glsl"

mat3 light_positions_of(mat3 corners) {
    return mat3(light_position_of(corners[0]), light_position_of(corners[1]),
                light_position_of(corners[2]));
}

float least_of(vec3 v) {
    return min(v.x, min(v.y, v.z));
}

float most_of(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

// Along one axis, from the corners' homogeneous coordinates in cells. The part of a triangle that
// is near w = 0 runs off to infinity, but on a side only if some corner is beyond that side.
vec2 span_within(vec3 along, vec3 w, float margin, float size) {
    vec3 above_low = along + margin * w, below_high = (size + margin) * w - along;
    bvec3 ahead = greaterThan(w, vec3(0));
    vec3 projected = along / w;
    float low = least_of(mix(vec3(size), projected, ahead)) - margin;
    float high = most_of(mix(vec3(0), projected, ahead)) + margin;
    low = least_of(above_low) <= 0 ? 0 : low;
    high = least_of(below_high) <= 0 ? size : high;
    bool misses = most_of(above_low) < 0 || most_of(below_high) < 0;
    return misses ? vec2(size, -1) : clamp(vec2(low, high), 0, size - 1);
}

// The first cell and the last. The box is empty if the triangle can block nothing in the grid.
ivec4 cell_box(mat3 seen, Grid grid) {
    mat3 rows = transpose(mat3(turn_to_face(seen[0], grid.face), turn_to_face(seen[1], grid.face),
                               turn_to_face(seen[2], grid.face)));
    vec3 w = is_sun() ? vec3(1) : rows[2];
    vec2 x = span_within((rows[0] - grid.low.x * w) * grid.scale.x, w, grid.margin.x, grid.size.x);
    vec2 y = span_within((rows[1] - grid.low.y * w) * grid.scale.y, w, grid.margin.y, grid.size.y);
    bool in_range = most_of(w) >= 0 && least_of(rows[2]) <= grid.farthest && x[0] <= x[1];
    return in_range && y[0] <= y[1] ? ivec4(x[0], y[0], x[1], y[1]) : ivec4(0, 0, -1, -1);
}

bool is_empty(ivec4 box) {
    return box.z < box.x;
}

// Times (x, y, 1) in cells, this gives three values that are 0 or more wherever the frustum is
// within `reach` cells along each axis.
mat3 outline_of(mat4 sides_from_local, Grid grid, float reach) {
    mat4 planes = transpose(sides_from_local);
    mat3 lines;
    for (int i = 0; i < 3; i++) {
        vec3 normal = turn_to_face(light_from_local * planes[i].xyz, grid.face);
        vec2 slope = normal.xy / grid.scale;
        float offset = (is_sun() ? planes[i].w : normal.z) + dot(normal.xy, grid.low);
        lines[i] = vec3(slope, offset + dot(abs(slope), grid.margin + reach));
    }
    return transpose(lines);
}

// Where each of the outline's lines crosses a height. An upright bound is on the left if its
// outline[0] is over 0.
vec3 crossings_at(mat3 outline, float y) {
    return -(outline[1] * y + outline[2]) / outline[0];
}
