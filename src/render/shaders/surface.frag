#version 430 core
// Records the surface at each pixel, and the point just off it that stands for it in shadow tests.
// That point lies on the pixel's ray, between the eye and the surface, so it is never in a wall.
#include "material.glsl"
#include "packing.glsl"

out vec4 surface;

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
    vec3 normal = flat_normal(sight.step);
#ifdef ORTHOGRAPHIC
    float distance = dot(offset, sight.step);
    float spread = 1.0;
    float depth_range = view.ray_corner.w;
#else
    float distance = 1.0 / gl_FragCoord.w;
    float spread = distance; // of neighbouring rays
    float depth_range = distance;
#endif

    // All as heights over the triangle's plane, which the ray nears by `facing` for each unit.
    float facing = max(-dot(normal, sight.step), 1e-6);
    float sunk = dot(normal, offset - (sight.start + distance * sight.step));
    float rounded = ROUNDING * (dot(abs(normal), magnitude) + depth_range);
    float snapped = SNAP * spread *
                    (abs(dot(normal, view.ray_per_x.xyz)) + abs(dot(normal, view.ray_per_y.xyz)));
    float nearer = (sunk + rounded + snapped) / facing +
                   SNAP * JOINT_SLOPE * spread * view.ray_per_x.w +
                   bulge(normal) / max(facing, LEAST_BULGE_COSINE);
    surface.x = depth_at(distance - clamp(nearer, 0.0, 0.5 * distance));
#ifdef MASK_ONLY
    surface.yzw = normal;
#else
    surface.yzw = pack_surface(shading_normal(normal, sight.step), surface_colour(), material_code);
#endif
    discard_holes();
}
