#version 430 core
// Screen-space anti-aliasing after Lottes's FXAA: finds the edge through a pixel, walks along it to
// the nearest step, and blends with the neighbour across it by the share that a straight line would
// cover. Pixels on no edge are discarded, so draw this over a copy of the source.
//
// A software driver runs a shader to its end even after a discard. With FIND_EDGES this one instead
// makes that copy, and gives edges a depth of 0, which can then keep the full shader off the rest.

layout(binding = 0) uniform sampler2D source; // with linear filtering, clamped to its edge
layout(location = 0) uniform vec4 luma_weights;

out vec4 colour;

const float LEAST_CONTRAST = 0.04;
const float THIN_LINE_BLEND = 0.5;
const float STRIDES[] = float[](1.0, 1.0, 1.0, 2.0, 2.0, 4.0, 4.0, 8.0); // in pixels

vec4 sample_at(vec2 position) {
    return textureLod(source, position / vec2(textureSize(source, 0)), 0.0);
}

float luma_at(vec2 position) {
    return dot(sample_at(position), luma_weights);
}

vec4 neighbour(int x, int y) {
    ivec2 pixel = ivec2(gl_FragCoord.xy) + ivec2(x, y);
    pixel = x + y < 0 ? max(pixel, 0) : pixel;
    return texelFetch(source, x + y > 0 ? min(pixel, textureSize(source, 0) - 1) : pixel, 0);
}

float luma_of_neighbour(int x, int y) {
    return dot(neighbour(x, y), luma_weights);
}

// How far the edge runs from `start`, and how the luma on it differs there.
vec2 walk_edge(vec2 start, vec2 along, float edge_luma, float tolerance) {
    float walked = 0.0;
    float change = 0.0;
    for (int i = 0; i < STRIDES.length() && abs(change) < tolerance; i++) {
        walked += STRIDES[i];
        change = luma_at(start + walked * along) - edge_luma;
    }
    return vec2(walked - 0.5, abs(change) < tolerance ? 0.0 : change);
}

// The neighbours' lumas are given less the centre's.
vec4 blend_across_edge(float centre, vec2 in_row, vec2 in_column, float range) {
    // Bilinear samples at the pixel's corners each average four pixels.
    vec2 here = gl_FragCoord.xy;
    vec4 corners = vec4(luma_at(here + vec2(-0.5, -0.5)), luma_at(here + vec2(0.5, -0.5)),
                        luma_at(here + vec2(-0.5, 0.5)), luma_at(here + vec2(0.5, 0.5)));
    vec2 slope = abs(vec2(dot(corners, vec4(-1, 1, -1, 1)), dot(corners, vec4(-1, -1, 1, 1))));
    bool level = slope.y + abs(in_column.x + in_column.y) >= slope.x + abs(in_row.x + in_row.y);
    vec2 along = level ? vec2(1, 0) : vec2(0, 1);
    vec2 sides = level ? in_column : in_row;
    bool first_side = abs(sides.x) > abs(sides.y);
    float contrast = first_side ? sides.x : sides.y;
    vec2 across = first_side ? -along.yx : along.yx;

    vec2 on_edge = here + 0.5 * across;
    float edge_luma = centre + 0.5 * contrast;
    vec2 ahead = walk_edge(on_edge, along, edge_luma, 0.25 * abs(contrast));
    vec2 behind = walk_edge(on_edge, -along, edge_luma, 0.25 * abs(contrast));
    vec2 nearer = ahead.x < behind.x ? ahead : behind;

    // Only where the neighbour's side takes over at that step does it cover some of this pixel.
    float blend = nearer.y * contrast > 0.0 ? 0.5 - nearer.x / (ahead.x + behind.x) : 0.0;
    float thinness = abs(dot(corners, vec4(0.25)) - centre) / range;
    blend = max(blend, THIN_LINE_BLEND * min(thinness, 1.0));
    return sample_at(here + blend * across);
}

void main() {
    float centre = luma_of_neighbour(0, 0);
    vec2 in_row = vec2(luma_of_neighbour(-1, 0), luma_of_neighbour(1, 0)) - centre;
    vec2 in_column = vec2(luma_of_neighbour(0, -1), luma_of_neighbour(0, 1)) - centre;
    vec2 largest = max(abs(in_row), abs(in_column));
    float range = max(largest.x, largest.y);
#ifdef FIND_EDGES
    colour = neighbour(0, 0);
    gl_FragDepth = float(range < LEAST_CONTRAST);
#else
    if (range < LEAST_CONTRAST) {
        discard;
    }
    colour = blend_across_edge(centre, in_row, in_column, range);
#endif
}
