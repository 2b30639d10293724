// The scene as the light sees it. A point or spot light looks through the six faces of a cube, and
// a sun through face 0 alone. Receivers are binned by their face and by the octave of their
// distance from the eye, so that those in one bin are about equally far apart.
#include "gl/light_space/layout.h"
#include "gl/shaders/frame.glsl"

layout(binding = AXES_BLOCK, std140) uniform Axes {
    mat3 axes;
};

// A rotation, after which z is the way that a sun or spot shines.
mat3 light_from_local = axes;

// llvmpipe checks bounds at each read of a uniform, so loops read a copy. Include this file first.
FrameFields held_frame = frame;
#define frame held_frame

bool is_sun() {
    return frame.light.w == 0;
}

vec3 light_position_of(vec3 local) {
    return light_from_local * (local - frame.light.xyz * frame.light.w);
}

int face_of(vec3 seen) {
    vec3 size = abs(seen);
    int face = size.z >= max(size.x, size.y) ? int(seen.z < 0)
               : size.x >= size.y            ? 2 + int(seen.x < 0)
                                             : 4 + int(seen.y < 0);
    return is_sun() ? 0 : face;
}

// Turns a position or a direction so that z is depth through the face.
vec3 turn_to_face(vec3 seen, int face) {
    vec3 turned = face < 2 ? seen : face < 4 ? seen.yzx : seen.zxy;
    return vec3(turned.xy, (face & 1) == 0 ? turned.z : -turned.z);
}

// What x and y are divided by, to land on a face.
float divisor_at(float depth) {
    return is_sun() ? 1 : depth;
}

// The place on the face, and the depth.
vec3 project_to_face(vec3 seen, int face) {
    vec3 turned = turn_to_face(seen, face);
    return vec3(turned.xy / max(divisor_at(turned.z), 1e-30), turned.z);
}

// Grows with the width of a pixel at this position.
float view_distance(vec3 local) {
    return (frame.clip_from_local * vec4(local, 1)).w;
}

// Octaves wrap round, at distances of 2^-7 and 2^9 among others.
int bin_of(int face, float from_eye) {
    return face * OCTAVE_COUNT + ((floatBitsToInt(from_eye) >> 23) + 8 & OCTAVE_COUNT - 1);
}
