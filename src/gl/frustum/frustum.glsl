// The frustum test: a receiver is blocked if it is behind a triangle's plane and within the three
// planes through the light and the triangle's edges.
#include "lists.glsl"

#include "gl/shaders/casters.glsl"

struct Frustum {
    // Times a position with w = 1, this gives four values that are 0 or more inside. The first
    // three are in proportion to the barycentric coordinates of the point that blocks.
    mat4 sides_from_local;
#ifdef CUTOUT
    mat3x2 uvs;
#endif
};

// Along cross(u, v), and as long. Taking u out of v first keeps the result square to both, even if
// they are nearly parallel.
vec3 steady_cross(vec3 u, vec3 v) {
    precise vec3 rest = v - u * (dot(u, v) / max(dot(u, u), 1e-36));
    precise vec3 normal = cross(u, rest);
    return normal;
}

// Lower end first, so that both neighbours get one plane with opposite signs, and leave no crack.
vec4 edge_plane(vec3 from, vec3 to, float scale) {
    bool rising = from.x != to.x ? from.x < to.x : from.y != to.y ? from.y < to.y : from.z < to.z;
    vec3 lower = rising ? from : to, upper = rising ? to : from;
    precise vec3 to_light = towards_light(lower);
    vec3 normal = steady_cross(to_light, (upper - lower) * scale);
    precise vec4 plane = vec4(normal, -dot(normal, lower));
    return rising ? plane : -plane;
}

// A triangle with no area, or one seen edge on, gets planes that hold nothing.
mat4 frustum_planes(mat3 corners) {
    vec3 a = corners[0], b = corners[1], c = corners[2];

    // A power of two, which rounds nothing, keeps products within the range of floats.
    vec3 extent = max(abs(b - a), abs(c - a));
    int exponent = floatBitsToInt(max(extent.x, max(extent.y, extent.z))) & 0x7f800000;
    float scale = intBitsToFloat(0x7f000000 - exponent);

    vec3 normal = steady_cross((b - a) * scale, (c - a) * scale);
    float facing = dot(normal, towards_light(a));
    mat4 planes = mat4(edge_plane(b, c, scale), edge_plane(c, a, scale), edge_plane(a, b, scale),
                       vec4(-normal, dot(normal, a)));
    planes *= sign(facing);

    // Edges that meet without sharing their ends, as at a T-junction, are rounded apart. Each edge
    // moves out by a few roundings of its corners, so that doubt falls on the dark side.
    vec3 rounding = max(abs(a), max(abs(b), abs(c))) / float(1 << 22);
    for (int i = 0; i < 3; i++) {
        planes[i].w += dot(abs(planes[i].xyz), rounding);
    }
    return abs(facing) > 0 ? transpose(planes) : mat4(vec4(0), vec4(0), vec4(0), vec4(-1));
}

bool blocks(Frustum frustum, vec3 p) {
    mat4 m = frustum.sides_from_local;
    precise vec4 sides = fma(m[0], p.xxxx, fma(m[1], p.yyyy, fma(m[2], p.zzzz, m[3])));
    bool inside = all(greaterThanEqual(sides, vec4(0)));
#ifdef CUTOUT
    inside = inside && caster_is_solid(frustum.uvs * sides.xyz / (sides.x + sides.y + sides.z));
#endif
    return inside;
}

// The text that is put before a program may define NOTE_HIT(slot, position, plane, towards), to see
// every hit with the triangle's plane and the way to the light. No receiver then turns dark.
void record_hits(Frustum frustum, int first, uint hits) {
#ifdef NOTE_HIT
    for (; hits != 0; hits &= hits - 1) {
        int slot = first + findLSB(hits);
        vec3 position = texelFetch(receivers, slot).xyz;
        NOTE_HIT(slot, position, transpose(frustum.sides_from_local)[3], towards_light(position));
    }
#else
    int word = first >> 5, shift = first & 31;
    uvec2 halves = uvec2(hits << shift, hits >> 1 >> (31 - shift));
    if (halves.x != 0) {
        imageAtomicOr(dark_bits, word, halves.x);
    }
    if (halves.y != 0) {
        imageAtomicOr(dark_bits, word + 1, halves.y);
    }
#endif
}

// Tests a range of slots, 32 at a time, and passes over those that are dark already.
void trace_receivers(Frustum frustum, int begin, int end) {
    for (int first = begin; first < end; first += 32) {
        uint open = ~0u >> max(first + 32 - end, 0), hits = 0;
#ifndef NOTE_HIT
        int word = first >> 5, shift = first & 31;
        open &= ~(imageLoad(dark_bits, word).x >> shift |
                  imageLoad(dark_bits, word + 1).x << 1 << (31 - shift));
#endif
        for (; open != 0; open &= open - 1) {
            int bit = findLSB(open);
            hits |= uint(blocks(frustum, texelFetch(receivers, first + bit).xyz)) << bit;
        }
        record_hits(frustum, first, hits);
    }
}
