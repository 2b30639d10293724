// The batch that gl_bind_batch bound. A vertex gets the same local position in every shader and
// from every triangle, so neighbours meet without cracks.
#include "frame.glsl"

layout(binding = BATCH_BLOCK, std140) uniform Batch {
    uint triangle_count;
    bool placed;
    uvec2 wrap;   // each a scaphe_wrap
    float cutoff; // 0 for an opaque batch
} batch;

layout(binding = POSITION_UNIT) uniform samplerBuffer caster_positions;
layout(binding = INDEX_UNIT) uniform usamplerBuffer caster_indices;
layout(binding = PLACEMENT_UNIT) uniform samplerBuffer caster_placements;
layout(binding = UV_UNIT) uniform samplerBuffer caster_uvs;
layout(binding = CUTOUT_UNIT) uniform sampler2D caster_alpha;

// Only for a placed batch.
mat4x3 caster_placement(int copy) {
    return transpose(mat3x4(texelFetch(caster_placements, 3 * copy),
                            texelFetch(caster_placements, 3 * copy + 1),
                            texelFetch(caster_placements, 3 * copy + 2)));
}

// From a position in the batch's buffer, or the attribute, to local coordinates.
vec3 place_caster(vec3 position, int copy) {
    precise vec3 world = position;
#ifndef UNPLACED // software drivers would run the branch for nothing
    if (batch.placed) {
        mat4x3 m = caster_placement(copy);
        world = m[0] * position.x + m[1] * position.y + m[2] * position.z + m[3];
    }
#endif
    precise vec3 local = world - frame.origin;
    return local;
}

uvec3 caster_corners(uint triangle) {
    return texelFetch(caster_indices, int(triangle)).xyz;
}

vec3 caster_vertex(uint vertex, int copy) {
    return place_caster(texelFetch(caster_positions, int(vertex)).xyz, copy);
}

vec2 caster_uv(uint vertex) {
    return texelFetch(caster_uvs, int(vertex)).xy;
}

float wrap_coordinate(float u, uint wrap) {
    return wrap == 0 ? fract(u) : wrap == 1 ? u : 1 - abs(1 - 2 * fract(u / 2));
}

// Only for a batch with a cut-out.
bool caster_is_solid(vec2 uv) {
    vec2 size = vec2(textureSize(caster_alpha, 0));
    uv = vec2(wrap_coordinate(uv.x, batch.wrap.x), wrap_coordinate(uv.y, batch.wrap.y));
    ivec2 texel = ivec2(clamp(uv * size, vec2(0), size - 1));
    return texelFetch(caster_alpha, texel, 0).a >= batch.cutoff;
}
