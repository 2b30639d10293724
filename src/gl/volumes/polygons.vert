#version 430 core
// The corners of one kind of polygon from volume_polygons.
#include "lists.glsl"

layout(binding = LIST_UNIT) uniform usamplerBuffer list;
layout(binding = SPAN_UNIT) uniform usamplerBuffer spans;

flat out float weight;

#if defined(SIDES) || defined(TRIMMED_SIDES) || defined(SILHOUETTES)

// In pixels of a picture 1080 high.
const float LINE_WIDTH = 2.5;

vec4 corner() {
    int number = gl_VertexID / SIDE_CORNERS;
    uvec2 side = texelFetch(list, number).xy;
    weight = side.x >= DOUBLE_SIDE ? 2 : 1;
    side.x &= ~DOUBLE_SIDE;

    // The quad is split the same way whichever way it runs, so opposite sides cancel exactly.
    int index = gl_VertexID % SIDE_CORNERS;
    index = side.x < side.y ? index : SIDE_CORNERS - 1 - index;
    bool at_high = index == 0 || index == 3 || index == 5;
    bool far = index == 2 || index == 4 || index == 5;
    uint vertex = at_high ? max(side.x, side.y) : min(side.x, side.y);
    vec3 position = numbered_vertex(vertex);

#if defined(SIDES)
    return to_clip(far ? thrown(position) : vec4(position, 1));
#elif defined(TRIMMED_SIDES)
    float along = uintBitsToFloat(texelFetch(spans, int(2 * vertex) + int(far)).x);
    precise vec4 local = vec4(position, 1) * (1 - along) + thrown(position) * along;
    return to_clip(local);
#else
    vec4 clip = to_clip(vec4(position, 1));
    vec4 other = to_clip(vec4(numbered_vertex(side.x + side.y - vertex), 1));
    vec2 size = vec2(frame.size);
    vec2 across = normalize(cross(clip.xyw, other.xyw).xy / size) / size;
    clip.xy += across * clip.w * max(LINE_WIDTH * size.y / 1080, 1.5) * (far == at_high ? 1 : -1);
    return clip;
#endif
}

#else

vec4 corner() {
    uint cap = texelFetch(list, gl_VertexID / 3).x;
    weight = 1;
    uvec2 split = split_number(cap / 2, batch.triangle_count);
    uvec3 corners = caster_corners(split.y);
#if defined(FAR_CAPS)
    cap ^= 1;
#endif
    int index = gl_VertexID % 3;
    uint vertex = index == 1 ? corners.y : (index == 0) == (cap % 2 == 0) ? corners.x : corners.z;
    vec3 position = copy_vertex(split.x, vertex);

#if defined(FAR_CAPS)
    return to_clip(thrown(position));
#elif defined(CAPS_FROM_LIGHT)
    // The near plane is z = w. What is beyond the light lands at w < 0, where it is clipped.
    vec4 point = to_clip(vec4(position, 1)), light = to_clip(frame.light);
    float point_height = point.w - point.z, light_height = light.w - light.z;
    vec4 on_plane = point * abs(light_height) - light * point_height * sign(light_height);
    // The same w, without the two large products that cancel.
    on_plane.w = (point.z * light.w - point.w * light.z) * sign(light_height);
    gl_ClipDistance[0] = point_height * sign(light_height);
    return vec4(on_plane.xy, on_plane.w / 2, on_plane.w);
#else
    return to_clip(vec4(position, 1));
#endif
}

#endif

void main() {
    precise vec4 clip = corner();
    clip.z = chunk.zero_to_one ? clip.z : 2 * clip.z - clip.w;
    gl_Position = clip;
}
