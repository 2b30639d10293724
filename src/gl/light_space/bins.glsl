// What the survey finds. Every word starts at 0, and all but the count grow by atomicMax.
#include "light_space.glsl"

struct Bin {
    uint count;
    uint view_distance;
    uint minus_low[3], high[3]; // around what project_to_face gives
    uint rear[3];               // the most of -position * light_signs()
};

// For each axis, which way leads towards a sun.
vec3 light_signs() {
    return step(0, frame.light.xyz) * 2 - 1;
}

layout(binding = BIN_STORAGE, std430) buffer Bins {
    Bin bins[BIN_COUNT];
};

// Keeps the order of floats.
uint ordered_from_float(float value) {
    uint bits = floatBitsToUint(value);
    return bits ^ (bits >= 0x80000000u ? ~0u : 0x80000000u);
}

float float_from_ordered(uint bits) {
    return uintBitsToFloat(bits ^ (bits >= 0x80000000u ? 0x80000000u : ~0u));
}

// Reading first spares most of the atomics, which all fall on a few words.
#define RAISE(word, value)                                                                         \
    if (word < ordered_from_float(value)) {                                                        \
        atomicMax(word, ordered_from_float(value));                                                \
    }
