#version 430 core
// Chooses how many tiles the atlas has, and what each of them shows.
#define WRITES_ATLAS
#include "atlas.glsl"
#include "caster_box.glsl"
#include "gl/light_space/regions.glsl"

layout(local_size_x = 1) in;
layout(location = 0) uniform int side;
layout(location = 1) uniform float light_radius; // as the frame's, but 0 for hard shadows
layout(location = 2) uniform vec4 world_box[2]; // of the casters, as the CPU last saw them

vec3 caster_low, caster_high; // local

// Every tile draws every caster, so one tile fewer is worth texels that are this much wider.
const float WORTH_OF_A_TILE = 0.15;

// On the face. A blocker whose penumbra would be wider all but touches the light.
const float WIDEST_PENUMBRA = 0.5;

void find_caster_box() {
    caster_low = world_box[0].xyz - frame.origin;
    caster_high = world_box[1].xyz - frame.origin;
    for (int i = 0; i < 3 && moving_high[0] != 0; i++) {
        caster_low[i] = min(caster_low[i], -float_from_ordered(moving_minus_low[i]));
        caster_high[i] = max(caster_high[i], float_from_ordered(moving_high[i]));
    }
}

// How far a ray from one of the region's receivers, to any part of a sun, can run before it has
// left the casters' box for good.
float farthest_blocker(Region region) {
    vec3 front = max(caster_low * light_signs(), caster_high * light_signs());
    vec3 way = clamp(front + region.rear, 0, 1e16), rate = abs(frame.light.xyz);
    vec3 leaving = way / max(rate - light_radius, 1e-9);
    return min(dot(way, rate), min(leaving.x, min(leaving.y, leaving.z)));
}

// No blocker of a lamp has less depth on its own face.
float least_blocker_depth() {
    vec3 gap = max(caster_low - frame.light.xyz, frame.light.xyz - caster_high);
    return length(clamp(gap, 0, 1e16)) / sqrt(3);
}

// What is closer to the light than this is drawn as if it were here.
float nearest_depth(Region region) {
    float depth = region.high.z - region.low.z + breadth_of(region);
    depth += light_radius > 0 ? farthest_blocker(region) : 0;
    return is_sun() ? region.low.z - max(depth, 1e-30) : max(region.low.z / 64, 1e-30);
}

float widest_penumbra(Region region) {
    float lead = 1 / max(least_blocker_depth(), nearest_depth(region)) - 1 / region.high.z;
    return is_sun() ? light_radius * farthest_blocker(region)
                    : clamp(light_radius * lead, 0, WIDEST_PENUMBRA);
}

// A close-up would lose its detail to a border that holds the widest penumbra.
bool needs_wide_tile(Region region) {
    return widest_penumbra(region) > breadth_of(region);
}

float border_of(Region region) {
    return needs_wide_tile(region) ? breadth_of(region) / 4 : widest_penumbra(region);
}

// The width of a texel in pixels, summed over the receivers, were the tile one texel.
float cost_of(Region region) {
    vec2 size = region.high.xy - region.low.xy + 2 * border_of(region);
    return region.weight * (size.x + size.y);
}

int count_tiles() {
    int count = region_count;
    for (int i = 0; i < region_count; i++) {
        count += int(needs_wide_tile(regions[i]));
    }
    return count;
}

// The atlas is halved this many times, across and up by turns.
int halvings_for(int count) {
    return findMSB(max(count, 1) - 1) + 1;
}

int best_region_count() {
    read_regions();
    int best = 0;
    float least = 0;
    do {
        int count = count_tiles();
        float cost = total_cost() * exp2(halvings_for(count) / 2.0) * (1 + WORTH_OF_A_TILE * count);
        if (count <= MAX_TILES && (best == 0 || cost <= least)) {
            best = region_count;
            least = cost;
        }
    } while (join_cheapest(0, 0));
    return best;
}

Tile tile_over(Region region, float border, int index, int halvings, int wide) {
    const int SPARE = 4; // texels at each side, for the narrowest filter
    ivec2 counts = ivec2(1) << ivec2((halvings + 1) / 2, halvings / 2), size = side / counts;
    ivec2 corner = ivec2(index % counts.x, index / counts.x) * size;

    // Texels finer than the rounding of floats would show nothing more.
    vec2 middle = (region.low.xy + region.high.xy) / 2;
    vec2 finest = abs(middle) / float(1 << 21) + frame.rounding / divisor_at(region.high.z) / 16;
    vec2 texel = (region.high.xy - region.low.xy + 2 * border) / (size - 2 * SPARE);
    texel = max(max(texel, texel.yx / 8), max(finest, 1e-20));

    float most = closeness_at(nearest_depth(region));
    float least = is_sun() ? closeness_at(region.high.z) : 0;
    return Tile(1 / texel, corner + size / 2 - middle / texel, ivec4(corner, corner + size - 1),
                least, max(most - least, 1e-30), border, max(texel.x, texel.y), face_of(region),
                wide, ivec2(0));
}

void main() {
    find_caster_box();
    int best = best_region_count();
    read_regions();
    while (region_count > best && join_cheapest(0, 0)) {
    }
    int count = count_tiles(), halvings = halvings_for(count), next_wide = region_count;
    for (int i = 0; i < region_count; i++) {
        Region region = regions[i];
        int wide = needs_wide_tile(region) ? next_wide++ : i;
        tiles[wide] = tile_over(region, widest_penumbra(region), wide, halvings, wide);
        tiles[i] = tile_over(region, border_of(region), i, halvings, wide);
        for (int bin = region.first_bin; bin <= region.last_bin; bin++) {
            tile_of_bin[bin] = i;
        }
    }
    tile_count = count;
    atlas_side = side;
}
