// The camera and the light. Local coordinates have the world's axes and the eye as their origin.
// Window coordinates are pixels and nearness, which runs from 0 at the far plane to 1 at the near.
#include "gl/bindings.h"

struct FrameFields {
    mat4 local_from_window;
    mat4 clip_from_local; // z / w is nearness
    vec4 eye;             // w = 1, or if the view is orthographic, w = 0 and a unit vector to it
    vec4 light;           // w = 1, or for a sun, w = 0 and a unit vector to it
    vec3 spot_axis;
    float spot_cosine;  // of the cone's angle; below -1 if there is no cone
    vec3 origin;        // in the world
    float light_radius; // for a sun, the tangent of its angular radius
    ivec2 size;
    float rounding;   // how far float arithmetic may have moved a surface
    float depth_step; // how far storing it may have moved nearness
    uint reversed, has_normals; // each 0 or 1
    float reach; // above 0: the scene's scale, about as large as any local coordinate
    float normal_error;
};

// A fragment shader under gl_fill may define FRAME_FROM_FILL, to get the frame as an input.
// llvmpipe checks bounds at each read of a uniform, which can cost more than the rest of a shader.
#ifdef FRAME_FROM_FILL
layout(location = 0) flat in FrameFields frame;
#else
layout(binding = FRAME_BLOCK, std140) uniform Frame { FrameFields frame; };
#endif

// For a point or spot light, the vector ends at the light.
vec3 towards_light(vec3 position) {
    return frame.light.xyz - position * frame.light.w;
}

vec3 towards_eye(vec3 position) {
    return frame.eye.xyz - position * frame.eye.w;
}

vec3 window_to_local(vec3 window) {
    vec4 position = frame.local_from_window * vec4(window, 1);
    return position.xyz / position.w;
}
