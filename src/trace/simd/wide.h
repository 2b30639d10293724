// The wide type: as many floats as one register holds. Arithmetic uses C's operators. The build
// names the instruction set's header in SIMD_HEADER, which defines WIDTH and:
//
//     wide, precise, mask      floats; doubles, PRECISE_WIDTH of them; a truth value per float
//     wide_min, wide_max, precise_max
//     wide_fma, precise_fma    a b + c, fused or not, so only for estimates with an error bound
//     wide_less, wide_at_most, wide_nonzero, wide_select, mask_bits, mask_from_bits
//     precise_less_bits, precise_load, precise_store
//     wide_gather_xyz          three rows from WIDTH points, each followed by 4 readable bytes
//     wide_load_xyz            the same from packed points
//     wide_maxima              the largest lane of each of four
//     emit_lanes               writes first + (i << shift) for each bit i; may overwrite 16 in all
#ifndef SCAPHE_TRACE_SIMD_WIDE_H
#define SCAPHE_TRACE_SIMD_WIDE_H

#include "trace/simd/quad.h"

#include <stdint.h>
#include <string.h>

// Under the sanitizers, forced inlining makes the kernel take minutes to compile.
#ifdef SCAPHE_SANITIZED
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

#include SIMD_HEADER

// Data comes in rows of 16 lanes on every instruction set. This walks a row a register at a time.
// NOLINTBEGIN(bugprone-macro-parentheses): these declare the name that they are given
#define FOR_EACH_PART(lane) _Pragma("GCC unroll 4") for (int lane = 0; (lane) < 16; (lane) += WIDTH)

#define FOR_EACH_BIT(bit, bits)                                                                    \
    for (unsigned bit##_left = (bits), bit = 0;                                                    \
         bit##_left && ((bit) = (unsigned)__builtin_ctz(bit##_left), 1);                           \
         bit##_left &= bit##_left - 1)
// NOLINTEND(bugprone-macro-parentheses)

typedef int32_t wide_bits __attribute__((vector_size(sizeof(wide))));
typedef int64_t precise_bits __attribute__((vector_size(sizeof(precise))));

INLINE wide wide_splat(float value) {
    return value - (wide){0};
}

INLINE precise precise_splat(double value) {
    return value - (precise){0};
}

INLINE wide wide_load(const float *from) {
    wide value;
    memcpy(&value, from, sizeof value);
    return value;
}

// As floats rather than bytes, so that the compiler knows what the store cannot change.
INLINE void wide_store(float *to, wide value) {
    typedef float unaligned __attribute__((vector_size(sizeof(wide)), aligned(4)));
    *(unaligned *)to = value;
}

INLINE wide wide_abs(wide a) {
    return (wide)((wide_bits)a & INT32_MAX);
}

INLINE precise precise_abs(precise a) {
    return (precise)((precise_bits)a & INT64_MAX);
}

// -a where `sign` is negative.
INLINE precise precise_flip(precise a, precise sign) {
    return (precise)((precise_bits)a ^ ((precise_bits)sign & INT64_MIN));
}

#endif
