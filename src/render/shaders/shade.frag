#version 430 core
// Lights each pixel's surface through the masks, and fills in the background.
#define VIEW_IS_PASSED
#include "lighting.glsl"
#include "packing.glsl"

#ifndef LIGHT_COUNT
#define LIGHT_COUNT 1
#endif

layout(binding = 0) uniform sampler2D surfaces;
layout(binding = 1) uniform sampler2DArray masks;

flat in shaded_light first_light;
out vec4 picture;

const float FLOOR_FADE_START = 0.3; // as a share of its radius

struct light_sums {
    vec3 diffuse, unshadowed, specular;
};

light_sums sum_lights(vec3 offset, vec3 normal, vec3 to_eye, float roughness) {
    light_sums sums = light_sums(vec3(0.0), vec3(0.0), vec3(0.0));
    for (int i = 0; i < LIGHT_COUNT; i++) {
        shaded_light light = i == 0 ? first_light : lights[i];
        vec4 path = towards_light(light.offset, offset);
        vec3 falling = arriving_light(light, offset, path) * max(dot(normal, path.xyz), 0.0);
        sums.unshadowed += falling;
        falling *= texelFetch(masks, ivec3(gl_FragCoord.xy, i), 0).r;
        sums.diffuse += falling;
        sums.specular += falling * highlight(normal, to_eye, path.xyz, roughness);
    }
    return sums;
}

float brightness(vec3 colour) {
    return dot(colour, vec3(0.2126, 0.7152, 0.0722));
}

void main() {
    vec4 surface = texelFetch(surfaces, ivec2(gl_FragCoord.xy), 0);
    bool drawn = surface.x > 0.0;
    vec3 normal = surface.yzw * inversesqrt(dot(surface.yzw, surface.yzw) + 1e-9);
    vec3 albedo = packed_colour(surface.yzw);
    int code = packed_code(surface.yzw);
    float roughness = float(code & CODE_STEPS) / CODE_STEPS;
    float level = float(code >> CODE_LEVEL_SHIFT & CODE_STEPS) / CODE_STEPS;
    level *= level;
    bool glows = (code & CODE_GLOWS) != 0;
    bool is_floor = (code & CODE_FLOOR) != 0;
    float reflectance = glows ? 0.0 : level;
    float metal = clamp(2.5 * reflectance - 0.25, 0.0, 1.0);

    ray sight = ray_through(gl_FragCoord.xy);
    vec3 offset = sight.start + (drawn ? distance_at(surface.x) : 0.0) * sight.step;
    vec3 to_eye = -normalize(sight.step);
    light_sums sums = sum_lights(offset, normal, to_eye, roughness);

    // With no surroundings to reflect, a metal keeps some diffuse light in their place.
    vec3 ambient = ambient_light(mix(normal, reflect(-to_eye, normal), metal));
    vec3 direct = albedo * sums.diffuse * (1.0 - 0.5 * metal) +
                  mix(vec3(reflectance), albedo, metal) * sums.specular;

    // Exposure lifts the shadows more than the light, and leaves the floor alone.
    float exposure = is_floor ? 1.0 : view.tint.w;
    float glow = glows ? level * BRIGHTEST_GLOW : 0.0;
    vec3 colour =
        squeeze_highlights(albedo * (exposure * ambient + glow) + sqrt(exposure) * direct);
#ifdef DATA_COLOURS
    float upness = dot(normal, view.zenith.xyz);
    float rightness = dot(normal - upness * view.zenith.xyz, normalize(view.ray_per_x.xyz));
    // Colours must stay true to a legend, but grey stands for no data and can show more shape.
    float relief = albedo.rg == albedo.gb ? 0.34 : 0.09;
    colour = albedo * (1.0 + relief * (upness - 1.0 + 0.55 * rightness));
#endif

    float from_centre = length((offset - view.floor_centre.xyz) * view.floor_centre.w);
    float cover = is_floor ? 1.0 - smoothstep(FLOOR_FADE_START, 1.0, from_centre) : float(drawn);
#ifdef TRANSPARENT
    // Black, as strong as the shadow is in sRGB.
    float kept = brightness(ambient + sums.diffuse) / brightness(ambient + sums.unshadowed);
    picture = cover * (is_floor ? vec4(0.0, 0.0, 0.0, 1.0 - pow(kept, 1.0 / 2.2))
                                : vec4(srgb_from_linear(colour * view.tint.rgb), 1.0));

    // With no sky to tint, a mirror shows as a pane that hides as much as its tint takes away.
    float pane = (1.0 - picture.a) * (1.0 - view.tint.r);
    picture += pane * vec4(srgb_from_linear(view.sky_high.rgb), 1.0);
#else
    float elevation = -dot(to_eye, view.zenith.xyz);
    vec3 sky = mix(view.sky_low.rgb, view.sky_high.rgb, smoothstep(-0.08, 0.35, elevation));
    picture = vec4(srgb_from_linear(mix(sky, colour, cover) * view.tint.rgb), 1.0);
#endif
}
