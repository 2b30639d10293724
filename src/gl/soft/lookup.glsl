// Reading the map from a receiver. Each texel is compared with the receiver's own plane at that
// texel's centre, so the bias has only to cover curvature and rounding.
#include "atlas.glsl"
#include "gl/shaders/receivers.glsl"

layout(binding = MAP_UNIT) uniform sampler2D map;

// A receiver, on its face.
struct Spot {
    vec2 place;
    float depth, closeness;
    vec2 slope; // of closeness, along its plane
    Tile tile, wide_tile;
};

// The same in one tile, in texels and in the map's shares of closeness.
struct Probe {
    vec2 centre;
    ivec4 texels;
    float level, bias;
    vec2 slope;
};

Spot spot_of(Receiver receiver) {
    vec3 seen = light_position_of(receiver.position);
    int face = face_of(seen);
    vec3 projected = project_to_face(seen, face);
    vec3 normal = turn_to_face(light_from_local * receiver.normal, face);
    float facing = is_sun() ? normal.z : dot(normal, turn_to_face(seen, face));
    facing = min(facing, -1e-4 * divisor_at(projected.z));

    // Another shader may round a receiver into a bin that the survey found empty.
    int index = tile_of_bin[bin_of(face, view_distance(receiver.position))];
    Tile tile = tiles[index & MAX_TILES - 1];
    return Spot(projected.xy, projected.z, closeness_at(projected.z), normal.xy / facing, tile,
                tiles[tile.wide & MAX_TILES - 1]);
}

Probe probe_of(Spot spot, Tile tile) {
    float divisor = divisor_at(spot.depth);
    float lift = tile.texel + 2 * frame.rounding / divisor;
    float bias = lift * (1 / divisor + length(spot.slope) / 16) / tile.range + 1.0 / (1 << 22);
    return Probe(spot.place * tile.scale + tile.shift, tile.texels,
                 (spot.closeness - tile.least) / tile.range, bias,
                 spot.slope / (tile.scale * tile.range));
}

// How much closer to the light than the receiver the texel's surface is; 0 if it blocks nothing.
float lead_at(Probe probe, ivec2 texel) {
    texel = clamp(texel, probe.texels.xy, probe.texels.zw);
    float lead = texelFetch(map, texel, 0).x - probe.level;
    float plane = dot(probe.slope, vec2(texel) + 0.5 - probe.centre);
    return lead > max(plane, 0) + probe.bias ? lead : 0;
}

// Without the host's normals, receiver_at leaves this to the method.
bool faces_light(Receiver receiver) {
    return receiver.kind == RECEIVER_EXPOSED &&
           dot(receiver.normal, towards_light(receiver.position)) > 0;
}
