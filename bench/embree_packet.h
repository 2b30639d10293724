// Filling and firing one packet of shadow rays. Inline, so that a constant width unrolls it.
#ifndef SCAPHE_BENCH_EMBREE_PACKET_H
#define SCAPHE_BENCH_EMBREE_PACKET_H

#include "bench.h"

#ifdef __x86_64__
#include <pmmintrin.h>
// Embree loads each field as one vector, and would stall on narrower stores.
#define FOR_EACH_ISA __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define FOR_EACH_ISA
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { MAX_LANES = 16 };

// Embree's rays of every width hold these fields, each an array with one element per lane.
enum { RAY_ORIGIN = 0, RAY_NEAR = 3, RAY_DIRECTION = 4, RAY_TIME = 7, RAY_FAR = 8, RAY_MASK = 9 };

typedef union ray_packet {
    float floats[12 * MAX_LANES];
    unsigned bits[12 * MAX_LANES];
    struct RTCRay one;
    struct RTCRay4 four;
    struct RTCRay8 eight;
    struct RTCRay16 sixteen;
} ray_packet;

// Embree's manual asks for denormals to be flushed to zero. Returns the state to restore.
ALWAYS_INLINE unsigned flush_denormals(void) {
#ifdef __x86_64__
    unsigned before = _mm_getcsr();
    _mm_setcsr(before | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    return before;
#else
    return 0;
#endif
}

ALWAYS_INLINE void restore_denormals(unsigned before) {
#ifdef __x86_64__
    _mm_setcsr(before);
#else
    (void)before;
#endif
}

// Sets the fields that no query changes.
ALWAYS_INLINE void packet_start(ray_packet *rays, int width) {
    *rays = (ray_packet){{0}};
    for (int lane = 0; lane < width; lane++) {
        rays->bits[RAY_MASK * width + lane] = UINT32_MAX;
    }
}

// `valid` is -1 for each lane in use, and aligned like the rays. A blocked ray's far end turns
// negative.
ALWAYS_INLINE void packet_fire(ray_packet *rays, int width, const int *valid, RTCScene scene,
                               bool coherent) {
    struct RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    if (width == 16) {
        rtcOccluded16(valid, scene, &rays->sixteen, &arguments);
    } else if (width == 8) {
        rtcOccluded8(valid, scene, &rays->eight, &arguments);
    } else if (width == 4) {
        rtcOccluded4(valid, scene, &rays->four, &arguments);
    } else {
        rtcOccluded1(scene, &rays->one, &arguments);
    }
}

// Calls function(..., width) with the width as a constant.
#define WITH_CONSTANT_WIDTH(width, function, ...)                                                  \
    ((width) == 16  ? function(__VA_ARGS__, 16)                                                    \
     : (width) == 8 ? function(__VA_ARGS__, 8)                                                     \
     : (width) == 4 ? function(__VA_ARGS__, 4)                                                     \
                    : function(__VA_ARGS__, 1))

#endif
