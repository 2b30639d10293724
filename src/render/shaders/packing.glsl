// A pixel's surface is one texel of four floats, since a software driver pays for each texture more
// than for each byte: the receiver's depth, and then the normal. The lowest 12 bits of each of the
// normal's components hold the rest: 8 of the colour's square root, and 4 of the material's code.
#include "constants.h"

vec3 pack_surface(vec3 normal, vec3 colour, int code) {
    ivec3 bytes = ivec3(sqrt(min(colour, 1.0)) * 255.0 + 0.5);
    ivec3 kept = floatBitsToInt(normal + 1e-20) & ~0xfff; // never a denormal, which may be flushed
    return intBitsToFloat(kept | bytes | (ivec3(code << 8, code << 4, code) & 0xf00));
}

vec3 packed_colour(vec3 surface) {
    vec3 root = vec3(floatBitsToInt(surface) & 0xff) * (1.0 / 255.0);
    return root * root;
}

int packed_code(vec3 surface) {
    ivec3 parts = floatBitsToInt(surface) & 0xf00;
    return parts.x >> 8 | parts.y >> 4 | parts.z;
}
