#include <immintrin.h>

enum { WIDTH = 8, PRECISE_WIDTH = 4 };

#include "trace/simd/vector_masks.h"

#define wide_min(a, b) ((wide)_mm256_min_ps(a, b))
#define wide_max(a, b) ((wide)_mm256_max_ps(a, b))
#define wide_fma(a, b, c) ((wide)_mm256_fmadd_ps(a, b, c))
#define wide_interleave_low _mm256_unpacklo_ps
#define wide_interleave_high _mm256_unpackhi_ps
#define precise_max(a, b) ((precise)_mm256_max_pd(a, b))
#define precise_fma(a, b, c) ((precise)_mm256_fmadd_pd(a, b, c))

INLINE unsigned mask_bits(mask lanes) {
    return (unsigned)_mm256_movemask_ps((__m256)lanes);
}

INLINE unsigned precise_less_bits(precise a, precise b) {
    return (unsigned)_mm256_movemask_pd((__m256d)(a < b));
}

INLINE precise precise_load(const float *from) {
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
}

INLINE void precise_store(float *to, precise value) {
    _mm_storeu_ps(to, _mm256_cvtpd_ps(value));
}

INLINE wide wide_from_quads(const void *const *points) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(points[0])),
                                _mm_loadu_ps(points[4]), 1);
}

INLINE quad largest_quad(wide a) {
    return _mm_max_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
}

#include "trace/simd/transpose.h"
