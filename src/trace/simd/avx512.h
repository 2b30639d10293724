#include <immintrin.h>

enum { WIDTH = 16, PRECISE_WIDTH = 8 };

typedef float wide __attribute__((vector_size(64)));
typedef double precise __attribute__((vector_size(64)));
typedef __mmask16 mask;

#define wide_min(a, b) ((wide)_mm512_min_ps(a, b))
#define wide_max(a, b) ((wide)_mm512_max_ps(a, b))
#define wide_fma(a, b, c) ((wide)_mm512_fmadd_ps(a, b, c))
#define wide_interleave_low _mm512_unpacklo_ps
#define wide_interleave_high _mm512_unpackhi_ps
#define precise_max(a, b) ((precise)_mm512_max_pd(a, b))
#define precise_fma(a, b, c) ((precise)_mm512_fmadd_pd(a, b, c))

INLINE mask wide_less(wide a, wide b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

INLINE mask wide_at_most(wide a, wide b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

INLINE mask wide_nonzero(const uint32_t *from) {
    __m512i values = _mm512_loadu_si512(from);
    return _mm512_test_epi32_mask(values, values);
}

INLINE wide wide_select(mask where, wide then, wide otherwise) {
    return _mm512_mask_blend_ps(where, otherwise, then);
}

INLINE unsigned mask_bits(mask lanes) {
    return lanes;
}

INLINE mask mask_from_bits(unsigned bits) {
    return (mask)bits;
}

INLINE unsigned precise_less_bits(precise a, precise b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
}

INLINE precise precise_load(const float *from) {
    return _mm512_cvtps_pd(_mm256_loadu_ps(from));
}

INLINE void precise_store(float *to, precise value) {
    _mm256_storeu_ps(to, _mm512_cvtpd_ps(value));
}

INLINE wide wide_from_quads(const void *const *points) {
    __m512 quads = _mm512_castps128_ps512(_mm_loadu_ps(points[0]));
    quads = _mm512_insertf32x4(quads, _mm_loadu_ps(points[4]), 1);
    quads = _mm512_insertf32x4(quads, _mm_loadu_ps(points[8]), 2);
    return _mm512_insertf32x4(quads, _mm_loadu_ps(points[12]), 3);
}

INLINE quad largest_quad(wide a) {
    __m256 half = _mm256_max_ps(_mm512_castps512_ps256(a), _mm512_extractf32x8_ps(a, 1));
    return _mm_max_ps(_mm256_castps256_ps128(half), _mm256_extractf128_ps(half, 1));
}

INLINE void wide_load_xyz(const void *points, wide xyz[3]) {
    typedef int32_t indices __attribute__((vector_size(64)));
    const indices lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    __m512 a = _mm512_loadu_ps(points), b = _mm512_loadu_ps((const char *)points + 64);
    __m512 c = _mm512_loadu_ps((const char *)points + 128);
    _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++) {
        __m512i from = (__m512i)(3 * lanes + axis);
        xyz[axis] = _mm512_mask_permutexvar_ps(_mm512_permutex2var_ps(a, from, b),
                                               axis < 2 ? 0xf800 : 0xfc00, from, c);
    }
}

INLINE uint32_t *emit_lanes(uint32_t *to, unsigned bits, uint32_t first, int shift) {
    typedef uint32_t indices __attribute__((vector_size(64)));
    const indices lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    __m512i values = (__m512i)((lanes << shift) + first);
    _mm512_storeu_si512(to, _mm512_mask_compress_epi32(values, (mask)bits, values));
    return to + __builtin_popcount(bits);
}

#include "trace/simd/transpose.h"
