// A surface's colour and normals, for the fragment shaders that follow surface.vert.
#define PASSED in
#include "colour.glsl"
#include "surface.glsl"

layout(binding = 0) uniform sampler2D colour_texture;
layout(binding = 1) uniform sampler2D cutout_texture;
layout(location = UNIFORM_COLOUR) uniform vec4 base_colour; // and opacity
layout(location = UNIFORM_MATERIAL) uniform vec3 material;  // roughness, finish and cutoff

vec3 surface_colour() {
    vec3 colour = base_colour.rgb;
#ifdef TEXTURED
    colour *= linear_from_srgb(texture(colour_texture, uv).rgb);
#endif
#ifdef COLOURED
    colour *= vertex_colour;
#endif
    return colour;
}

void discard_holes() {
#ifdef CUT_OUT
    if (textureLod(cutout_texture, uv, 0.0).a < material.z) {
        discard;
    }
#endif
}

// The triangle's own normal, towards the eye.
vec3 flat_normal(vec3 sight, float pixel_side) {
    float per_pixel = 1.0 / pixel_side; // keeps the squares within range at any scale
    vec3 normal = cross(dFdx(offset) * per_pixel, dFdy(offset) * per_pixel);
    float size = dot(normal, normal);
    normal = size > 0.0 ? normal * inversesqrt(size) : -forward.xyz;
    return dot(normal, sight) > 0.0 ? -normal : normal;
}

// On the flat normal's side, and never turned away from the eye.
vec3 shading_normal(vec3 flat_one, vec3 sight) {
#ifdef SMOOTH
    float agreement = dot(tangent_plane.xyz, flat_one);
    vec3 normal = abs(agreement) > 0.05 ? sign(agreement) * tangent_plane.xyz : flat_one;
    normal -= sight * max(dot(normal, sight) / dot(sight, sight) + 0.01, 0.0);
    return normalize(normal);
#else
    return flat_one;
#endif
}

float pixel_side_at(float distance) {
    return forward.w * (eye.w > 0.0 ? distance : 1.0);
}
