#version 430 core
// A see-through surface, blended over the picture. It has no mask, so only the sky lights it.
#include "lighting.glsl"
#include "material.glsl"

out vec4 picture;

void main() {
    vec3 to_eye = -normalize(ray_through(gl_FragCoord.xy).step);
    vec3 flat_one = flat_normal(-to_eye);
    vec3 normal = shading_normal(flat_one, -to_eye);
    vec3 albedo = surface_colour();
    discard_holes();

    float facing = clamp(dot(normal, to_eye), 0.0, 1.0);
    float grazing = (1.0 - facing) * (1.0 - facing);
    float reflected = (0.05 + 0.6 * grazing * grazing) * (1.0 - base_colour.a);
    float hidden = (1.0 - reflected) * base_colour.a;
    vec3 colour = reflected * 2.0 * ambient_light(reflect(-to_eye, normal)) +
                  hidden * view.tint.w * albedo * (ambient_light(normal) + 0.4 * facing);
    float cover = reflected + hidden;
    picture = cover * vec4(srgb_from_linear(min(colour / cover, 1.0) * view.tint.rgb), 1.0);
}
