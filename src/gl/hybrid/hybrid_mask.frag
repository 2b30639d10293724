#version 430 core
// Blockers around a receiver fall into a near layer and a far one, and the darker decides. A layer
// is the exact hard shadow while its penumbra is narrower than the map can show, and turns into the
// filtered map as it widens. The near layer's radius comes from the traced gap where there is one,
// since the map shows only what is closest to the light.
#define FRAME_FROM_FILL
#include "gaps.glsl"
#include "gl/frustum/traced.glsl"
#include "gl/soft/penumbra.glsl"

out float mask;

// Radii, in texels. Between the first two, a layer's edge is as sharp as its radius says, though
// the filter is wider. By the third, the filter alone decides.
const float HARD_UP_TO = 0.1, NARROWEST_FILTER = 0.9, FILTERED_FROM = 2;

// A blocker with this many times the near layer's radius belongs to the far layer.
const float LAYER_RATIO = 3;

const float NO_BLOCKER = 1e30;

float traced_radius(Spot spot, ivec2 place) {
    uint bits = imageLoad(gaps, slot_of(place)).x;
    float gap = uintBitsToFloat(~bits);
    float lead = is_sun() ? gap : spot.closeness * gap / max(1 - gap, 1e-6);
    return bits == 0 ? NO_BLOCKER : min(frame.light_radius * lead, spot.wide_tile.border);
}

// The trace says which side of the layer's edge the receiver is on, and the filter about how far.
float light_past_layer(Spot spot, float radius, bool centre_passes, bool is_last) {
    float texel = spot.tile.texel, reach = max(radius, NARROWEST_FILTER * texel);
    float filtered = filter_map(spot, reach, is_last ? NO_BLOCKER : reach * LAYER_RATIO,
                                float(centre_passes), radius > HARD_UP_TO * texel);
    float side = centre_passes ? 1 : -1;
    float from_edge = max(side * (2 * filtered - 1) * reach, HARD_UP_TO * texel);
    float sharp = 0.5 + side * min(from_edge / radius, 1) / 2;
    return mix(sharp, filtered, smoothstep(NARROWEST_FILTER, FILTERED_FROM, radius / texel));
}

void main() {
    ivec2 place = place_of_fragment();
    Receiver receiver = receiver_at(ivec2(gl_FragCoord.xy));
    Spot spot = spot_of(receiver);
    float hard_radius = HARD_UP_TO * spot.tile.texel, traced = traced_radius(spot, place);
    bool blocked = traced < NO_BLOCKER, undecided = place.x >= 0 && traced > hard_radius;

    // Behind a known blocker, a short search tells its umbra from its penumbra.
    float bound = radius_bound(spot, undecided && !blocked);
    bound = undecided && blocked ? traced : bound;
    int most_taps = bound <= hard_radius ? 0 : blocked ? SEARCH_TAPS / 2 : SEARCH_TAPS;
    Blockers found = find_blockers(spot, bound, most_taps);

    float near = min(traced, found.mean > 0 ? found.near : NO_BLOCKER);
    bool layered = found.far > near * LAYER_RATIO;
    float radius = layered || found.mean == 0 ? near : sqrt(near) * sqrt(found.mean);
    float light = undecided && !(blocked && found.everywhere) ? light_above_horizon(receiver) : 0;
    for (int left = near == NO_BLOCKER ? 0 : 1 + int(layered); left > 0 && light > 0; left--) {
        radius = min(radius, spot.wide_tile.border);
        bool centre_passes = traced > radius * LAYER_RATIO;
        light = min(light, light_past_layer(spot, radius, centre_passes, left == 1));
        radius = found.far;
    }
    mask = place.x == RECEIVER_BACKGROUND - RECEIVER_EXPOSED ? 1 : light;
}
