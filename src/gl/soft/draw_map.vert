#version 430 core
#include "atlas.glsl"
#include "gl/shaders/casters.glsl"

layout(location = POSITION_ATTRIBUTE) in vec3 position;
layout(location = 0) uniform int copy_count;

out float gl_ClipDistance[4];

#ifdef CUTOUT
layout(location = UV_ATTRIBUTE) in vec2 vertex_uv;
out vec2 uv;
#endif

void main() {
    Tile tile = tiles[gl_InstanceID / copy_count];
    vec3 local = place_caster(position, gl_InstanceID % copy_count);
    vec3 turned = turn_to_face(light_position_of(local), tile.face);
    float w = divisor_at(turned.z);
    vec2 texel = turned.xy * tile.scale + tile.shift * w;
    float share = (is_sun() ? -turned.z - tile.least : 1) / tile.range;
    gl_Position = vec4(2 * vec3(texel / atlas_side, share) - w, w);
    gl_ClipDistance[0] = texel.x - tile.texels.x * w;
    gl_ClipDistance[1] = texel.y - tile.texels.y * w;
    gl_ClipDistance[2] = (tile.texels.z + 1) * w - texel.x;
    gl_ClipDistance[3] = (tile.texels.w + 1) * w - texel.y;
#ifdef CUTOUT
    uv = vertex_uv;
#endif
}
