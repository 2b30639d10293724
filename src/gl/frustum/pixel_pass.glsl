// A compute shader that includes this defines take_pixel, which is called for each pixel.
#include "lists.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(location = 0) uniform int pixel_count;

void take_pixel(int pixel);

void main() {
    const int SHARE = GROUP_SIZE * PIXELS_PER_INVOCATION;
    int first = int(gl_WorkGroupID.x) * SHARE, end = min(first + SHARE, pixel_count);
    for (int pixel = first + int(gl_LocalInvocationID.x); pixel < end; pixel += GROUP_SIZE) {
        take_pixel(pixel);
    }
}
