// The surface seen at each pixel.
#include "frame.glsl"
#include "lift.glsl"

layout(binding = DEPTH_UNIT) uniform sampler2D depth_texture;
layout(binding = NORMAL_UNIT) uniform sampler2D normal_texture;

// Software drivers run both sides of a branch, unless gl_receiver_defines settles it.
#ifndef HAS_NORMALS
#define HAS_NORMALS (frame.has_normals != 0)
#endif

const int RECEIVER_BACKGROUND = 0; // the mask is 1
const int RECEIVER_DARK = 1;       // faces away, or is outside the cone: the mask is 0
const int RECEIVER_EXPOSED = 2;    // lit unless something blocks it

struct Receiver {
    int kind;
    vec3 position;  // local, moved towards the eye by its error bound
    float nearness; // of that position
    vec3 normal;    // unit, on the eye's side; only an estimate unless frame.has_normals
};

float nearness_at(ivec2 pixel) {
    float depth = texelFetch(depth_texture, clamp(pixel, ivec2(0), frame.size - 1), 0).x;
    return frame.reversed != 0 ? depth : 1 - depth;
}

// Nearness's change per pixel along one axis: the likeliest, and a bound on its size. The gentler
// side is likelier to be the same surface. The steeper one may be a crease or a gap, so it counts
// only up to `steep`.
vec2 judge_slope(ivec2 pixel, int axis, float nearness, float steep) {
    ivec2 next = ivec2(axis == 0, axis == 1);
    float before = nearness - nearness_at(pixel - next);
    float after = nearness_at(pixel + next) - nearness;
    before = pixel[axis] == 0 ? after : before;
    after = pixel[axis] == frame.size[axis] - 1 ? before : after;
    float gentler = abs(before) < abs(after) ? before : after;
    return vec2(gentler, min(2 * max(abs(before), abs(after)), 2 * abs(gentler) + steep));
}

void lift_by_neighbours(ivec2 pixel, vec3 window, inout Receiver receiver) {
    // How the position changes with each window coordinate, times w.
    mat4 m = frame.local_from_window;
    vec4 seen = m * vec4(window, 1);
    vec3 position = seen.xyz / seen.w;
    vec3 by_x = m[0].xyz - position * m[0].w;
    vec3 by_y = m[1].xyz - position * m[1].w;
    vec3 by_nearness = m[2].xyz - position * m[2].w;

    float per_length = inversesqrt(dot(by_nearness, by_nearness));
    float at_45_degrees = length(by_x) * per_length;
    vec2 x = judge_slope(pixel, 0, window.z, 32 * at_45_degrees);
    vec2 y = judge_slope(pixel, 1, window.z, 32 * at_45_degrees);
    receiver.normal = normalize(cross(normalize(by_x + by_nearness * x.x),
                                      normalize(by_y + by_nearness * y.x)));
    float per_distance = abs(seen.w) * per_length * (1 + (x.y + y.y) / at_45_degrees);
    receiver.nearness =
        lifted_nearness(window.z, x.y + y.y, per_distance, frame.rounding, frame.depth_step);
}

Receiver receiver_at(ivec2 pixel) {
    vec3 window = vec3(vec2(pixel) + 0.5, nearness_at(pixel));
    Receiver receiver;
    if (HAS_NORMALS) {
        receiver.normal = normalize(texelFetch(normal_texture, pixel, 0).xyz);
        receiver.nearness = lifted_nearness(window, receiver.normal, frame.local_from_window,
                                            frame.rounding, frame.depth_step);
    } else {
        lift_by_neighbours(pixel, window, receiver);
    }
#ifdef OFF_SURFACE
    receiver.nearness = window.z;
#endif
    receiver.position = window_to_local(vec3(window.xy, receiver.nearness));
    receiver.normal *= dot(receiver.normal, towards_eye(receiver.position)) < 0 ? -1 : 1;

    // Without true normals, a surface that faces away is left for its own triangle to block.
    vec3 to_light = towards_light(receiver.position);
    bool faces_away =
        HAS_NORMALS && dot(receiver.normal, to_light) <= frame.normal_error * length(to_light);
    bool outside_cone = -dot(frame.spot_axis, to_light) < frame.spot_cosine * length(to_light);
    receiver.kind = window.z <= 0               ? RECEIVER_BACKGROUND
                    : faces_away || outside_cone ? RECEIVER_DARK
                                                 : RECEIVER_EXPOSED;
    return receiver;
}
