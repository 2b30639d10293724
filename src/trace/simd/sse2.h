#include <emmintrin.h>

enum { WIDTH = 4, PRECISE_WIDTH = 2 };

#include "trace/simd/vector_masks.h"

#define wide_min(a, b) ((wide)_mm_min_ps(a, b))
#define wide_max(a, b) ((wide)_mm_max_ps(a, b))
#define wide_fma(a, b, c) ((a) * (b) + (c))
#define wide_interleave_low _mm_unpacklo_ps
#define wide_interleave_high _mm_unpackhi_ps
#define precise_max(a, b) ((precise)_mm_max_pd(a, b))
#define precise_fma(a, b, c) ((a) * (b) + (c))

INLINE unsigned mask_bits(mask lanes) {
    return (unsigned)_mm_movemask_ps((__m128)lanes);
}

INLINE unsigned precise_less_bits(precise a, precise b) {
    return (unsigned)_mm_movemask_pd(_mm_cmplt_pd(a, b));
}

INLINE precise precise_load(const float *from) {
    return _mm_cvtps_pd((wide){from[0], from[1]});
}

INLINE void precise_store(float *to, precise value) {
    wide pair = _mm_cvtpd_ps(value);
    memcpy(to, &pair, 2 * sizeof *to);
}

INLINE wide wide_from_quads(const void *const *points) {
    return _mm_loadu_ps(points[0]);
}

INLINE quad largest_quad(wide a) {
    return a;
}

#include "trace/simd/transpose.h"
