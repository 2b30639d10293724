#include <arm_neon.h>

enum { WIDTH = 4, PRECISE_WIDTH = 2 };

#include "trace/simd/vector_masks.h"

#define wide_min(a, b) ((wide)vminq_f32(a, b))
#define wide_max(a, b) ((wide)vmaxq_f32(a, b))
#define wide_fma(a, b, c) ((wide)vfmaq_f32(c, a, b))
#define wide_interleave_low vzip1q_f32
#define wide_interleave_high vzip2q_f32
#define precise_max(a, b) ((precise)vmaxq_f64(a, b))
#define precise_fma(a, b, c) ((precise)vfmaq_f64(c, a, b))

INLINE unsigned mask_bits(mask lanes) {
    return vaddvq_u32((uint32x4_t)(lanes & (mask){1, 2, 4, 8}));
}

INLINE unsigned precise_less_bits(precise a, precise b) {
    return (unsigned)vaddvq_u64(vcltq_f64(a, b) & (uint64x2_t){1, 2});
}

INLINE precise precise_load(const float *from) {
    return vcvt_f64_f32(vld1_f32(from));
}

INLINE void precise_store(float *to, precise value) {
    vst1_f32(to, vcvt_f32_f64(value));
}

INLINE wide wide_from_quads(const void *const *points) {
    wide value;
    memcpy(&value, points[0], sizeof value);
    return value;
}

INLINE quad largest_quad(wide a) {
    return a;
}

#include "trace/simd/transpose.h"
