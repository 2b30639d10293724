#version 430 core
// Blockers around a receiver fall into a near layer and a far one, and the darker decides. The near
// layer is the exact hard shadow while its penumbra is narrower than the map can show, and turns
// into the filtered map as it widens. Its radius comes from the traced gap where there is one,
// since the map shows only what is closest to the light.
#define FRAME_FROM_FILL
#include "gaps.glsl"
#include "gl/frustum/traced.glsl"
#include "gl/soft/penumbra.glsl"

out float mask;

// Radii, in texels, between which the hard shadow fades into the filtered one.
const float HARD_UP_TO = 0.15, SOFT_FROM = 0.9;

// A blocker with this many times the near layer's radius belongs to the far layer.
const float LAYER_RATIO = 3;

const float NO_BLOCKER = 1e30;

float traced_radius(Spot spot, ivec2 place) {
    uint bits = imageLoad(gaps, slot_of(place)).x;
    float gap = uintBitsToFloat(~bits);
    float lead = is_sun() ? gap : spot.closeness * gap / max(1 - gap, 1e-6);
    return bits == 0 ? NO_BLOCKER : frame.light_radius * lead;
}

void main() {
    ivec2 place = place_of_fragment();
    Receiver receiver = receiver_at(ivec2(gl_FragCoord.xy));
    Spot spot = spot_of(receiver);
    float texel = spot.tile.texel, traced = traced_radius(spot, place);
    bool open = place.x >= 0 && traced > HARD_UP_TO * texel;
    float bound = radius_bound(spot, open);
    Blockers found = find_blockers(spot, bound, bound > HARD_UP_TO * texel);

    float near = min(traced, found.mean > 0 ? found.near : NO_BLOCKER);
    bool layered = found.far > near * LAYER_RATIO;
    float radius = layered || found.mean == 0 ? near : sqrt(near * found.mean);
    float light = open && !(found.everywhere && traced < NO_BLOCKER) ? light_above_horizon(receiver) : 0;
    for (int layers = near == NO_BLOCKER ? 0 : 1 + int(layered); layers > 0 && light > 0; layers--) {
        float hard = float(traced > radius * LAYER_RATIO);
        float softness = smoothstep(HARD_UP_TO, SOFT_FROM, radius / texel);
        float filtered = filter_map(spot, min(radius, spot.wide_tile.border),
                                    layers > 1 ? radius * LAYER_RATIO : NO_BLOCKER, hard,
                                    softness > 0);
        light = min(light, mix(hard, filtered, softness));
        radius = found.far;
    }
    mask = place.x == RECEIVER_BACKGROUND - RECEIVER_EXPOSED ? 1 : light;
}
