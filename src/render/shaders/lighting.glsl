// Light on a surface, in linear colour, where 1 is the white of the picture.
#include "colour.glsl"
#include "view.glsl"

const vec3 SKY_LIGHT = vec3(0.30, 0.36, 0.47);
const vec3 GROUND_LIGHT = vec3(0.23, 0.205, 0.175);
const float SHOULDER = 0.6; // brighter colours are squeezed into what is left

// The sky above and the ground below. It is also a little stronger from one quarter, so that walls
// in shadow differ.
vec3 ambient_light(vec3 normal) {
    float upness = dot(normal, view.zenith.xyz);
    float quarter = dot(normal - upness * view.zenith.xyz, vec3(0.12, -0.22, 0.22));
    return mix(GROUND_LIGHT, SKY_LIGHT, 0.5 + 0.5 * upness) * (1.0 + quarter);
}

// How much of a mirrored light is seen through the mirror's outline.
float through_mirror(float radius, vec3 offset, vec4 path) {
    float height = dot(mirror_plane, vec4(offset, 1.0));
    float distance = height / max(-dot(mirror_plane.xyz, path.xyz), 1e-9);
    vec4 crossing = vec4(offset + distance * path.xyz, 1.0);
    vec2 inside = 0.5 - abs(vec2(dot(mirror_across, crossing), dot(mirror_upward, crossing)));
    vec2 blur =
        vec2(length(mirror_across.xyz), length(mirror_upward.xyz)) * distance * radius / path.w +
        1e-7;
    vec2 share = smoothstep(-blur, blur, inside);
    return height > 0.0 ? share.x * share.y : 0.0;
}

// What a surface that faced the light would get, with nothing in the way.
vec3 arriving_light(shaded_light light, vec3 offset, vec4 path) {
    float cone = clamp(dot(light.cone, vec4(path.xyz, 1.0)), 0.0, 1.0);
    float strength = cone * cone * (3.0 - 2.0 * cone) / (1.0 + path.w * path.w * light.colour.w);
#ifdef MIRROR
    strength *= light.image.x > 0.0 ? through_mirror(light.image.y, offset, path) : 1.0;
#endif
    return light.colour.rgb * strength;
}

// GGX, with Kelemen and Szirmay-Kalos's visibility term, times pi.
float highlight(vec3 normal, vec3 to_eye, vec3 to_light, float roughness) {
    vec3 halfway = to_eye + to_light;
    float size = max(dot(halfway, halfway), 0.2);
    float aligned = dot(normal, halfway);
    float spread = max(roughness * roughness, 0.04);
    spread *= spread;
    float lobe = 1.0 + min(aligned * aligned / size, 1.0) * (spread - 1.0);
    return spread / (lobe * lobe * size);
}

vec3 squeeze_highlights(vec3 colour) {
    vec3 over = max(colour - SHOULDER, 0.0);
    return colour - over +
           over * inversesqrt(1.0 + over * over / ((1.0 - SHOULDER) * (1.0 - SHOULDER)));
}
