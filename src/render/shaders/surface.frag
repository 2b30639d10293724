#version 430 core
// Records the surface at each pixel, and the point just off it that stands for it in shadow tests.
// That point lies on the pixel's ray, between the eye and the surface, so it is never in a wall.
#include "material.glsl"

layout(location = 0) out float receiver_depth;
layout(location = 1) out vec4 normal_and_finish;
layout(location = 2) out vec4 albedo_and_roughness;

// A position is rounded when it is placed, less the eye, clipped, interpolated, stored as a depth
// and rebuilt. Each costs at most 2^-24 of the magnitude, which counts the position twice.
const float ROUNDING = 1.0 / float(1 << 22);

// Corners snap to this share of a pixel, so a triangle may be drawn that far beyond its edge and
// into the wall that meets it there. That wall's slope is unknown; JOINT_SLOPE stands for it.
const float SNAP = 1.0 / 256.0;
const float JOINT_SLOPE = 4.0;

// A receiver that rose without limit at an outline would be far from the place that it stands for.
const float LEAST_BULGE_COSINE = 0.15;

// A smooth-shaded mesh's facets would show as saw teeth where light grazes it. After Hanika,
// "Hacking the Shadow Terminator": the height of the corners' tangent planes over the point.
float bulge(vec3 flat_one) {
#ifdef SMOOTH
    float height = tangent_plane.w - dot(tangent_plane.xyz, offset);

    // Normals that disagree this much belong to a sharp corner, not to a curved surface.
    float curved = smoothstep(0.55, 0.7, dot(tangent_plane.xyz, tangent_plane.xyz));
    return max(sign(dot(tangent_plane.xyz, flat_one)) * height, 0.0) * near_terminator * curved;
#else
    return 0.0;
#endif
}

void main() {
    ray sight = ray_through(gl_FragCoord.xy);
    float distance = dot(offset, forward.xyz);
    float pixel_side = pixel_side_at(distance);
    vec3 normal = flat_normal(sight.step, pixel_side);
    vec3 albedo = surface_colour();
    discard_holes();

    // All as heights over the triangle's plane, which the ray nears by `facing` for each unit.
    float facing = max(-dot(normal, sight.step), 1e-6);
    float sunk = dot(normal, offset - (sight.start + distance * sight.step));
    float rounded = ROUNDING * (dot(abs(normal), magnitude) + (eye.w > 0.0 ? distance : range.y));
    float snapped = SNAP * pixel_side * (abs(dot(normal, right.xyz)) + abs(dot(normal, up.xyz)));
    float nearer = (max(sunk, 0.0) + rounded + snapped) / facing + SNAP * JOINT_SLOPE * pixel_side +
                   bulge(normal) / max(facing, LEAST_BULGE_COSINE);

    receiver_depth = depth_at(distance - min(nearer, 0.5 * distance));
    normal_and_finish = vec4(shading_normal(normal, sight.step), material.y);
    albedo_and_roughness = vec4(sqrt(albedo), material.x);
}
