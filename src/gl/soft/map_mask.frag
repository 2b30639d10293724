#version 430 core
// The four nearest texels, compared and then blended.
#define FRAME_FROM_FILL
#include "lookup.glsl"

out float mask;

void main() {
    Receiver receiver = receiver_at(ivec2(gl_FragCoord.xy));
    Spot spot = spot_of(receiver);
    Probe probe = probe_of(spot, spot.tile);
    vec2 corner = floor(probe.centre - 0.5), blend = probe.centre - 0.5 - corner;
    vec4 lit;
    for (int i = 0; i < 4; i++) {
        lit[i] = float(lead_at(probe, ivec2(corner) + ivec2(i & 1, i >> 1)) == 0);
    }
    vec2 rows = mix(lit.xz, lit.yw, blend.x);
    mask = faces_light(receiver) ? mix(rows[0], rows[1], blend.y)
                                 : float(receiver.kind == RECEIVER_BACKGROUND);
}
