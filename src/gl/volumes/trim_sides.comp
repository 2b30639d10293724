#version 430 core
// Drops the sides that z-pass would never count, and finds the span of each of the others that it
// might. A vertex takes the widest span of its sides, so that they still share their long edges.
#include "append.glsl"

layout(binding = LIST_UNIT) uniform usamplerBuffer sides;
layout(binding = PICTURE_UNIT) uniform sampler2D pyramid;

const int STEPS = 64;
const float LEAST_STRIDE = 1.0 / 512;

// The two long edges in clip space. A place along them is a pair of weights for the vertex and for
// its thrown image.
mat2x4 rail_a, rail_b;

// Narrows `span`, a range of the second weight where the two add up to 1, to where either rail is
// inside a plane of the view's frustum.
void clip_span(vec4 plane, inout vec2 span) {
    vec2 a = plane * rail_a, b = plane * rail_b;
    vec2 start = vec2(a.x, b.x), end = vec2(a.y, b.y);
    vec2 crossing = start / (start - end);
    bvec2 starts_in = greaterThanEqual(start, vec2(0)), ends_in = greaterThanEqual(end, vec2(0));
    vec2 low = mix(mix(vec2(2), crossing, ends_in), vec2(0), starts_in);
    vec2 high = mix(mix(vec2(-1), crossing, starts_in), vec2(1), ends_in);
    span = vec2(max(span.x, min(low.x, low.y)), min(span.y, max(high.x, high.y)));
}

// Whether the stretch between two places lies behind every receiver that it covers.
bool is_hidden(vec2 from, vec2 to) {
    vec4 p = rail_a * from, q = rail_b * from, r = rail_a * to, s = rail_b * to;
    vec4 w = vec4(p.w, q.w, r.w, s.w), inverse = 1 / w;
    p *= inverse.x, q *= inverse.y, r *= inverse.z, s *= inverse.w;
    vec3 high = max(max(p.xyz, q.xyz), max(r.xyz, s.xyz));
    vec2 low = min(min(p.xy, q.xy), min(r.xy, s.xy));

    vec2 size = vec2(frame.size);
    ivec2 first = ivec2(clamp((low * 0.5 + 0.5) * size, vec2(0), size - 1)) / PYRAMID_TILE;
    ivec2 last = ivec2(clamp((high.xy * 0.5 + 0.5) * size, vec2(0), size - 1)) / PYRAMID_TILE;
    ivec2 extent = last - first;
    int level = findMSB(max(max(extent.x, extent.y) - 1, 0)) + 1;
    first >>= level;
    last >>= level;
    float farthest = min(min(texelFetch(pyramid, first, level).x,
                             texelFetch(pyramid, ivec2(last.x, first.y), level).x),
                         min(texelFetch(pyramid, ivec2(first.x, last.y), level).x,
                             texelFetch(pyramid, last, level).x));
    return all(greaterThan(w, vec4(0))) && high.z + abs(high.z) / (1 << 16) < farthest;
}

// The share of the way from one place to the other that is hidden, in steps that grow while they
// succeed.
float hidden_share(vec2 from, vec2 to, float stride, float limit) {
    float done = 0;
    for (int i = 0; i < STEPS && done < limit && stride > LEAST_STRIDE; i++) {
        float next = min(done + stride, limit);
        bool hidden = is_hidden(mix(from, to, done), mix(from, to, next));
        done = hidden ? next : done;
        stride *= hidden ? 1.3 : 0.5;
    }
    return done;
}

// Whether the side passes so close to the eye that clipping might put it on the wrong hand.
bool grazes_eye(vec3 a, vec3 b) {
    vec3 to_light = towards_light(frame.eye.xyz);
    float light_distance = length(to_light);
    vec3 ray = to_light / max(light_distance, 1e-30);
    float margin = max(length(a), length(b)) / (1 << 13);
    a -= frame.eye.xyz;
    b -= frame.eye.xyz;
    vec2 along = vec2(dot(a, ray), dot(b, ray));
    vec3 start = a - ray * along.x, edge = b - ray * along.y - start;
    float t = clamp(-dot(start, edge) / max(dot(edge, edge), 1e-37), 0, 1);
    return length(start + edge * t) < margin && max(along.x, along.y) > -margin &&
           (frame.light.w == 0 || min(along.x, along.y) < light_distance + margin);
}

void widen_span(uint vertex, vec2 span) {
    int at = int(2 * (vertex & ~DOUBLE_SIDE));
    imageAtomicMin(spans, at, floatBitsToUint(span.x));
    imageAtomicMax(spans, at + 1, floatBitsToUint(span.y));
}

void trim(uvec2 side) {
    vec3 a = numbered_vertex(side.x), b = numbered_vertex(side.y);
    if (grazes_eye(a, b)) {
        tally.doubtful = 1;
    }
    rail_a = mat2x4(to_clip(vec4(a, 1)), to_clip(thrown(a)));
    rail_b = mat2x4(to_clip(vec4(b, 1)), to_clip(thrown(b)));
    // A little outside the frustum, so that rounding cannot cut into the picture.
    vec2 span = vec2(0, 1);
    clip_span(vec4(1, 0, 0, 1.01), span);
    clip_span(vec4(-1, 0, 0, 1.01), span);
    clip_span(vec4(0, 1, 0, 1.01), span);
    clip_span(vec4(0, -1, 0, 1.01), span);
    if (!(span.x < span.y)) {
        return;
    }
    // Scaled to w = 1, even steps between the ends are even on the screen.
    vec2 start = vec2(1 - span.x, span.x), end = vec2(1 - span.y, span.y);
    start /= max(max((rail_a * start).w, (rail_b * start).w), frame.rounding);
    end /= max(max((rail_a * end).w, (rail_b * end).w), frame.rounding);
    float off_end = hidden_share(end, start, 0.5, 1);
    if (off_end < 1) {
        float off_start = hidden_share(start, end, (1 - off_end) / 4, 1 - off_end);
        vec2 first = mix(start, end, off_start), last = mix(end, start, off_end);
        span = abs(vec2(first.y / (first.x + first.y), last.y / (last.x + last.y)));
        widen_span(side.x, span);
        widen_span(side.y, span);
        imageStore(side_list, int(atomicAdd(tally.trimmed_sides.x, 6) / 6), uvec4(side, 0, 0));
    }
}

void main() {
    uint count = tally.sides.x / 6;
    for (uint i = invocation_index(); i < count; i += LIST_GROUP_SIZE * MAX_GROUPS_IN_ROW) {
        trim(texelFetch(sides, int(i)).xy);
    }
}
