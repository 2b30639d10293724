#version 430 core
// Lights each pixel's surface through the masks, and fills in the background.
#include "lighting.glsl"

#ifndef LIGHT_COUNT
#define LIGHT_COUNT 1
#endif

layout(binding = 0) uniform sampler2D receivers;
layout(binding = 1) uniform sampler2D normals;
layout(binding = 2) uniform sampler2D albedos;
layout(binding = 3) uniform sampler2DArray masks;

out vec4 picture;

const float FLOOR_FADE_START = 0.3; // as a share of its radius

float brightness(vec3 colour) {
    return dot(colour, vec3(0.2126, 0.7152, 0.0722));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = texelFetch(receivers, pixel, 0).r;
    vec4 surface = texelFetch(normals, pixel, 0);
    vec4 stored = texelFetch(albedos, pixel, 0);
    vec3 normal = surface.xyz;
    vec3 albedo = stored.rgb * stored.rgb;
    float finish = surface.w;

    ray sight = ray_through(gl_FragCoord.xy);
    vec3 offset = sight.start + (depth > 0.0 ? distance_at(depth) : 0.0) * sight.step;
    vec3 to_eye = -normalize(sight.step);
    bool is_floor = finish < 0.99 * FLOOR_FINISH;
    float metal = smoothstep(0.1, 0.5, finish);
    vec3 specular = mix(vec3(max(finish, 0.0)), albedo, metal);

    // With no surroundings to reflect, a metal keeps some diffuse light in their place.
    vec3 diffuse_light = ambient_light(mix(normal, reflect(-to_eye, normal), metal));
    vec3 unshadowed_light = diffuse_light;
    vec3 specular_light = vec3(0.0);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec4 path = towards_light(i, offset);
        vec3 falling = arriving_light(i, offset, path) * max(dot(normal, path.xyz), 0.0);
        unshadowed_light += falling;
        falling *= texelFetch(masks, ivec3(pixel, i), 0).r;
        diffuse_light += falling * (1.0 - 0.5 * metal);
        specular_light += falling * highlight(normal, to_eye, path.xyz, stored.a);
    }
    float glow = is_floor ? 0.0 : max(-finish, 0.0) * BRIGHTEST_GLOW;
    vec3 colour = squeeze_highlights(albedo * (diffuse_light + glow) + specular * specular_light);
#ifdef DATA_COLOURS
    float upness = dot(normal, zenith.xyz);
    colour = albedo * (0.8 + 0.2 * upness + 0.1 * dot(normal - upness * zenith.xyz, right.xyz));
#endif

    float from_centre = length((offset - floor_centre.xyz) * floor_centre.w);
    float cover =
        is_floor ? 1.0 - smoothstep(FLOOR_FADE_START, 1.0, from_centre) : float(depth > 0.0);
#ifdef TRANSPARENT
    // Black, as strong as the shadow is in sRGB.
    float darkness = 1.0 - pow(brightness(diffuse_light) / brightness(unshadowed_light), 1.0 / 2.2);
    picture = cover * (is_floor ? vec4(0.0, 0.0, 0.0, darkness)
                                : vec4(srgb_from_linear(colour * tint.rgb), 1.0));
#else
    float elevation = -dot(to_eye, zenith.xyz);
    vec3 sky = mix(sky_low.rgb, sky_high.rgb, smoothstep(-0.1, 0.6, elevation));
    picture = vec4(srgb_from_linear((cover > 0.0 ? mix(sky, colour, cover) : sky) * tint.rgb), 1.0);
#endif
}
