// What one view's passes share; uniforms.c fills it. An offset is a position less the eye's.
#include "constants.h"

struct shaded_light {
    vec4 offset; // w is 0 for a sun, whose direction this is
    vec4 colour; // w is 1 / reach^2
    vec4 cone;   // its axis, and the cosine of its rim
    float cone_sharpness;
    float bounced; // 1 if it shines through the mirror
    float radius;  // for a sun, the tangent of its angle
    float unused;
};

layout(std140, binding = 0) uniform view_block {
    mat4 clip_from_offset;
    vec4 eye;     // w is 1 in perspective, and otherwise 0
    vec4 forward; // w is a pixel's side
    vec4 right;   // w takes a window coordinate to pixels from the centre
    vec4 up;      // likewise
    vec4 range;   // near and far
    vec4 zenith;  // w is the number of lights
    vec4 tint;
    vec4 sky_high, sky_low;
    vec4 floor_centre;                 // w is 1 / its radius
    vec4 mirror_plane;                 // w makes its product with an offset a height
    vec4 mirror_across, mirror_upward; // likewise, but from -0.5 to 0.5 over the mirror
    shaded_light lights[SHADED_LIGHT_LIMIT];
};

struct ray {
    vec3 start;
    vec3 step; // for each unit of distance along `forward`
};

ray ray_through(vec2 window) {
    vec2 side = (window + vec2(right.w, up.w)) * forward.w;
    vec3 sideways = side.x * right.xyz + side.y * up.xyz;
    return ray((1.0 - eye.w) * sideways, forward.xyz + eye.w * sideways);
}

float depth_at(float distance) {
    return eye.w > 0.0 ? range.x / distance : 1.0 - distance / range.y;
}

float distance_at(float depth) {
    return eye.w > 0.0 ? range.x / depth : (1.0 - depth) * range.y;
}

// Of unit length, with the distance in w.
vec4 towards_light(int index, vec3 offset) {
    vec3 path = lights[index].offset.xyz - lights[index].offset.w * offset;
    float span = length(path);
    return vec4(path / max(span, 1e-30), span);
}
