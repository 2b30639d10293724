#version 430 core
// Copies each receiver to its slot.
#include "pixel_pass.glsl"

layout(binding = OUTPUT_STORAGE, std430) writeonly buffer Lists {
    vec3 lists[];
};

void take_pixel(int pixel) {
    ivec2 place = texelFetch(places, pixel).xy;
    if (place.x >= 0) {
        lists[slot_of(place)] = texelFetch(receivers, pixel).xyz;
    }
}
