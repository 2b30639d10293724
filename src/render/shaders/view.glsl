// What one view's passes share; uniforms.c fills it. An offset is a position less the eye's.
//
// A software driver reads a uniform again for every few pixels, at the cost of five multiplies,
// while a flat input is free. So a fragment shader may define VIEW_IS_PASSED.
#include "constants.h"

struct view_constants {
    vec4 ray_corner; // w is the near distance or, for an orthographic camera, the far one
    vec4 ray_per_x;  // w is a pixel's side
    vec4 ray_per_y;
    vec4 forward;
    vec4 zenith;
    vec4 tint; // w is the exposure
    vec4 sky_high, sky_low;
    vec4 floor_centre; // w is 1 / its radius
};

struct shaded_light {
    vec4 offset; // w is 0 for a sun, whose direction this is
    vec4 colour; // w is 1 / reach^2
    vec4 cone;   // gives 0 at a spot's rim and 1 where it is full, from the direction to the light
    vec4 image; // 1 if it shines through the mirror; its radius or, for a sun, that angle's tangent
};

layout(std140, binding = 0) uniform view_block {
    mat4 clip_from_offset;
    vec3 eye;
    int light_count;
    view_constants stored_view;
    vec4 mirror_plane;                 // gives the height over it, from an offset
    vec4 mirror_across, mirror_upward; // give -0.5 to 0.5 over its face
    shaded_light lights[SHADED_LIGHT_LIMIT];
};

#ifdef VIEW_IS_PASSED
flat in view_constants view;
#else
#define view stored_view
#endif

struct ray {
    vec3 start;
    vec3 step; // for each unit of distance along `forward`
};

ray ray_through(vec2 window) {
    vec3 point =
        view.ray_corner.xyz + window.x * view.ray_per_x.xyz + window.y * view.ray_per_y.xyz;
#ifdef ORTHOGRAPHIC
    return ray(point, view.forward.xyz);
#else
    return ray(vec3(0.0), point);
#endif
}

#ifdef ORTHOGRAPHIC
#define depth_at(distance) (1.0 - (distance) / view.ray_corner.w)
#define distance_at(depth) ((1.0 - (depth)) * view.ray_corner.w)
#else
#define depth_at(distance) (view.ray_corner.w / (distance))
#define distance_at(depth) (view.ray_corner.w / (depth))
#endif

// Of unit length, with the distance in w.
vec4 towards_light(vec4 light_offset, vec3 offset) {
    vec3 path = light_offset.xyz - light_offset.w * offset;
    float square = dot(path, path) + 1e-36;
    return vec4(path, square) * inversesqrt(square);
}
