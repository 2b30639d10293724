#version 430 core
// Blockers around a receiver fall into a near layer and a far one, and the darker decides. The near
// layer is the exact hard shadow while its penumbra is narrower than the map can show, and turns
// into the filtered map as it widens. Its radius comes from the traced gap where there is one,
// since the map shows only what is closest to the light.
#include "gaps.glsl"
#include "gl/frustum/traced.glsl"
#include "gl/soft/penumbra.glsl"

out float mask;

// Radii, in texels, between which the hard shadow fades into the filtered one.
const float HARD_UP_TO = 0.25, SOFT_FROM = 1.5;

// A blocker with this many times the near layer's radius belongs to the far layer.
const float LAYER_RATIO = 3;

const float NO_BLOCKER = 1e30;

float traced_radius(Spot spot, ivec2 place) {
    uint bits = imageLoad(gaps, slot_of(place)).x;
    float gap = uintBitsToFloat(~bits);
    float lead = is_sun() ? gap : spot.closeness * gap / max(1 - gap, 1e-6);
    return bits == 0 ? NO_BLOCKER : frame.light_radius * lead;
}

// `hard` is whether the light's centre passes this layer.
float light_past_layer(Spot spot, float radius, float hard, bool wanted) {
    float softness = smoothstep(HARD_UP_TO, SOFT_FROM, radius / tiles[spot.tile].texel);
    wanted = wanted && softness > 0;
    float filtered = filter_map(spot, radius, radius * LAYER_RATIO, hard, wanted);
    return wanted ? mix(hard, filtered, softness) : hard;
}

void main() {
    ivec2 place = place_of_fragment();
    Receiver receiver = receiver_at(ivec2(gl_FragCoord.xy));
    Spot spot = spot_of(receiver);
    float traced = traced_radius(spot, place);
    bool blocked = traced < NO_BLOCKER;
    float widest = tiles[tiles[spot.tile].wide].border;
    float light = light_past_layer(spot, min(traced, widest), float(!blocked), place.x >= 0 && blocked);

    bool open = place.x >= 0 && light > 0;
    float bound = radius_bound(spot, open);
    Blockers found = find_blockers(spot, bound, open && bound > HARD_UP_TO * tiles[spot.tile].texel);
    bool nearer = found.near > 0 && found.near * LAYER_RATIO < traced;
    light = min(light, light_past_layer(spot, found.near, 1, nearer));
    bool farther = found.far > min(found.near, traced) * 2;
    light = min(light, light_past_layer(spot, found.far, 1, farther));
    mask = place.x < 0 ? float(place.x == RECEIVER_BACKGROUND - RECEIVER_EXPOSED) : light;
}
