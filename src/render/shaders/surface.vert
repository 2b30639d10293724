#version 430 core
#define PASSED out
#include "surface.glsl"

layout(location = 0) in vec3 given_position;
layout(location = 1) in vec3 given_normal;
layout(location = 2) in vec2 given_uv;
layout(location = 3) in vec3 given_colour;
layout(location = 4) in mat3x4 placement; // its columns are the placement's rows

// Between these cosines of the angle from normal to light, the terminator's mending fades out.
const float TERMINATOR_BAND[] = float[](0.45, 0.7);

void main() {
    vec3 position = given_position;
    vec3 normal = given_normal;
    magnitude = abs(position);
#ifdef PLACED
    position = vec4(position, 1.0) * placement;
    magnitude =
        vec4(magnitude, 1.0) * mat3x4(abs(placement[0]), abs(placement[1]), abs(placement[2]));

    // The cofactors carry normals, up to a sign that the fragment shader settles.
    mat3 rows = mat3(placement) / max(length(placement[0].xyz), 1e-30);
    normal *= mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    normal /= max(length(normal), 1e-30);
#endif
    precise vec3 from_eye = position - eye;
    offset = from_eye;
    magnitude += abs(offset);
    gl_Position = clip_from_offset * vec4(offset, 1.0);
#ifdef CLIPPED
    gl_ClipDistance[0] = dot(mirror_plane, vec4(offset, 1.0));
#endif

#ifdef SMOOTH
    tangent_plane = vec4(normal, dot(normal, offset));
    float least_cosine = 1.0;
    for (int i = 0; i < light_count; i++) {
        least_cosine =
            min(least_cosine, abs(dot(normal, towards_light(lights[i].offset, offset).xyz)));
    }
    near_terminator = 1.0 - smoothstep(TERMINATOR_BAND[0], TERMINATOR_BAND[1], least_cosine);
#endif
#if defined(TEXTURED) || defined(CUT_OUT)
    uv = given_uv;
#endif
#ifdef COLOURED
    vertex_colour = given_colour;
#endif
}
