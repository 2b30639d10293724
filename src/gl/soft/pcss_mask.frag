#version 430 core
#define FRAME_FROM_FILL
#include "penumbra.glsl"

out float mask;

void main() {
    Receiver receiver = receiver_at(ivec2(gl_FragCoord.xy));
    bool exposed = faces_light(receiver);
    Spot spot = spot_of(receiver);
    Blockers blockers = find_blockers(spot, radius_bound(spot, exposed), exposed ? SEARCH_TAPS : 0);
    bool in_penumbra = blockers.mean > 0 && !blockers.everywhere;
    float filtered = filter_map(spot, blockers.mean, 3e38, 0, in_penumbra);
    float light = in_penumbra ? filtered : float(!blockers.everywhere);
    mask = exposed ? min(light, light_above_horizon(receiver))
                   : float(receiver.kind == RECEIVER_BACKGROUND);
}
