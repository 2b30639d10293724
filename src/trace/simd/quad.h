// Four floats, on any instruction set.
#ifndef SCAPHE_TRACE_SIMD_QUAD_H
#define SCAPHE_TRACE_SIMD_QUAD_H

#include <stdbool.h>
#include <stdint.h>

typedef float quad __attribute__((vector_size(16)));

#ifdef __SSE2__
#include <emmintrin.h>

static inline quad quad_max(quad a, quad b) {
    return _mm_max_ps(a, b);
}

static inline bool quad_all_at_most(quad a, quad b) {
    return _mm_movemask_ps(_mm_cmple_ps(a, b)) == 15;
}
#else
typedef int32_t quad_mask __attribute__((vector_size(16)));

static inline quad quad_max(quad a, quad b) {
    quad_mask is_a = a > b;
    return (quad)((is_a & (quad_mask)a) | (~is_a & (quad_mask)b));
}

static inline bool quad_all_at_most(quad a, quad b) {
    quad_mask lanes = a <= b;
    return lanes[0] & lanes[1] & lanes[2] & lanes[3];
}
#endif

#endif
