// A surface's colour and normals, for the fragment shaders that follow surface.vert.
#define PASSED in
#include "colour.glsl"
#include "surface.glsl"

layout(binding = 0) uniform sampler2D colour_texture;
layout(binding = 1) uniform sampler2D cutout_texture;
layout(location = UNIFORM_COLOUR) uniform vec4 base_colour; // and opacity
layout(location = UNIFORM_CODE) uniform int material_code;
layout(location = UNIFORM_CUTOFF) uniform float cutoff;

vec3 surface_colour() {
    vec3 colour = base_colour.rgb;
#ifdef TEXTURED
    colour *= linear_from_srgb(texture(colour_texture, uv).rgb);
#endif
#ifdef COLOURED
    colour *= max(vertex_colour, 0.0);
#endif
    return colour;
}

void discard_holes() {
#ifdef CUT_OUT
    if (textureLod(cutout_texture, uv, 0.0).a < cutoff) {
        discard;
    }
#endif
}

// The triangle's own normal, towards the eye.
vec3 flat_normal(vec3 sight) {
    // Keeps the squares within range at any scale.
#ifdef ORTHOGRAPHIC
    float scale = 1.0 / view.ray_per_x.w;
#else
    float scale = gl_FragCoord.w * 1024.0;
#endif
    vec3 normal = cross(dFdx(offset) * scale, dFdy(offset) * scale) - 1e-15 * sight;
    float size = inversesqrt(dot(normal, normal));
    return normal * (dot(normal, sight) > 0.0 ? -size : size);
}

// On the flat normal's side, and never turned away from the eye.
vec3 shading_normal(vec3 flat_one, vec3 sight) {
#ifdef SMOOTH
    float agreement = dot(tangent_plane.xyz, flat_one);
    vec3 normal = agreement < 0.0 ? -tangent_plane.xyz : tangent_plane.xyz;
    normal = abs(agreement) > 0.05 ? normal : flat_one;
    normal -= sight * max(dot(normal, sight) / dot(sight, sight) + 0.01, 0.0);
    return normalize(normal);
#else
    return flat_one;
#endif
}
