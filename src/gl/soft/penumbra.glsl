// The steps of percentage-closer soft shadows (Fernando, 2005). A radius is how far, on the face, a
// blocker's penumbra reaches to either side of its hard edge.
//
// A step with nothing to do is given no taps rather than branched around, because software drivers
// run both sides of a branch.
#include "lookup.glsl"

layout(binding = PYRAMID_UNIT) uniform samplerBuffer pyramid;

const int SEARCH_TAPS = 32;
const int MOST_FILTER_TAPS = 64;

// A turn by the golden angle, which spreads any number of taps evenly.
const mat2 NEXT_TAP = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

// A disc of taps around a receiver, in the finest tile that holds it.
struct Kernel {
    Probe probe;
    mat2 texels_from_face;
    float radius_per_lead;
    float texel;
};

Tile tile_for(Spot spot, float radius) {
    return radius > spot.tile.border ? spot.wide_tile : spot.tile;
}

Kernel kernel_of(Spot spot, float radius) {
    Tile tile = tile_for(spot, radius);

    // Away from the middle of a face, a ball's outline is drawn out towards the edge.
    vec2 off_axis = spot.place * frame.light.w;
    mat2 stretch = mat2(1) + outerProduct(off_axis, off_axis) / (1 + length(vec3(off_axis, 1)));
    return Kernel(probe_of(spot, tile), mat2(tile.scale.x, 0, 0, tile.scale.y) * stretch,
                  frame.light_radius * tile.range, tile.texel);
}

// The radius of what blocks at this offset, or 0.
float radius_at(Kernel kernel, vec2 offset) {
    vec2 texel = kernel.probe.centre + kernel.texels_from_face * offset;
    return lead_at(kernel.probe, ivec2(floor(texel))) * kernel.radius_per_lead;
}

// Neighbouring pixels start their taps differently, which turns bands into fine grain.
float dither() {
    return fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
}

vec2 first_direction() {
    float angle = radians(360) * dither();
    return vec2(cos(angle), sin(angle));
}

// Of a box that is at most two texels each way.
float most_in_pyramid(ivec4 box, int bits) {
    float most = 0;
    for (int i = 0; i < 4; i++) {
        int index = PYRAMID_INDEX(bits, box[i % 2 * 2], box[i / 2 * 2 + 1]);
        most = max(most, texelFetch(pyramid, index).x);
    }
    return most;
}

// No blocker that matters has a wider radius. The closest surface within one bound gives the next.
float radius_bound(Spot spot, bool wanted) {
    float radius = spot.wide_tile.border;
    int map_bits = findMSB(atlas_side);
    for (bool shrinking = wanted; shrinking;) {
        Tile tile = tile_for(spot, radius);
        vec2 centre = spot.place * tile.scale + tile.shift;
        vec2 reach = radius * length(vec3(spot.place * frame.light.w, 1)) * tile.scale + 1;
        ivec4 box = ivec4(clamp(vec4(centre - reach, centre + reach), tile.texels.xyxy,
                                tile.texels.zwzw));
        int shift = max(findMSB(max(box.z - box.x, box.w - box.y) - 1) + 1, PYRAMID_SHIFT);
        float most = most_in_pyramid(box >> shift, map_bits - shift);
        float next = frame.light_radius * max(most * tile.range + tile.least - spot.closeness, 0);
        shrinking = next < radius / 2 && (shift > PYRAMID_SHIFT || radius > spot.tile.border);
        radius = min(radius, next);
    }
    return wanted ? radius : 0;
}

// Means of the radii of the blockers around a receiver. All are 0 if there are none.
struct Blockers {
    float mean;
    float near, far; // weighted towards the narrowest and the widest
    bool everywhere;
};

// A surface whose penumbra falls well short of the receiver is no blocker of it.
bool reaches(Kernel kernel, float radius, float distance) {
    return radius + kernel.texel >= distance / 2;
}

// A quarter of the taps lie on the rim, to catch a penumbra's faint ends. The others crowd towards
// the middle, where blockers with narrow penumbras are.
Blockers find_blockers(Spot spot, float bound, int most_taps) {
    Kernel kernel = kernel_of(spot, bound);
    int taps = min(int(min(6 + 4 * bound / kernel.texel, SEARCH_TAPS)), most_taps);
    vec2 direction = first_direction();
    vec4 sums = vec4(0); // of each radius to the powers -2, -1, 1 and 2
    float found = 0, blocked = 0;
    for (int i = 0; i < taps; i++) {
        float along = min((i + 1) / (0.78 * taps), 1);
        float distance = along * (along * bound + kernel.texel);
        float radius = radius_at(kernel, direction * distance);
        float share = radius / (bound + kernel.texel), inverse = 1 / max(share, 1e-6);
        if (radius > 0 && reaches(kernel, radius, distance)) {
            sums += vec4(inverse * inverse, inverse, share, share * share);
            found++;
        }
        blocked += float(radius > 0);
        direction = NEXT_TAP * direction;
    }
    vec3 means = vec3(sums[2] / found, sums[1] / sums[0], sums[3] / sums[2]);
    means = found > 0 ? means * (bound + kernel.texel) : vec3(0);
    return Blockers(means[0], means[1], means[2], found > 0 && blocked == taps);
}

// The share of the light that passes blockers of about this radius. Those wider than `widest` count
// as `beyond`. One that is too narrow to reach the receiver hides what matters, and gets no vote.
float filter_map(Spot spot, float radius, float widest, float beyond, bool wanted) {
    Kernel kernel = kernel_of(spot, radius);
    radius = max(radius, kernel.texel * 0.3);
    int taps = wanted ? int(min(16 + 8 * radius / kernel.texel, MOST_FILTER_TAPS)) : 0;
    vec2 direction = first_direction();
    vec2 rise = kernel.probe.slope * kernel.texels_from_face * kernel.radius_per_lead;
    float lit = 0, votes = 0;
    for (int i = 0; i < taps; i++) {
        float distance = radius * sqrt((i + 0.5) / taps);
        float blocker = radius_at(kernel, direction * distance);
        bool set = dot(rise, direction * distance) > radius; // below the receiver's horizon
        lit += set ? 0 : blocker == 0 ? 1 : blocker > widest ? beyond : 0;
        votes += float(set || blocker == 0 || reaches(kernel, blocker, distance));
        direction = NEXT_TAP * direction;
    }
    return votes > 0 ? lit / votes : beyond;
}

// The share of the light that is above the receiver's horizon, for one that faces its centre.
float light_above_horizon(Receiver receiver) {
    float height = dot(receiver.normal, towards_light(receiver.position)) / frame.light_radius;
    height = clamp(height, 0, 1);
    return 0.5 + (asin(height) + height * sqrt(1 - height * height)) / radians(180);
}
