enum { WIDTH = 1, PRECISE_WIDTH = 1 };

#include "trace/simd/vector_masks.h"

#define wide_fma(a, b, c) ((a) * (b) + (c))
#define precise_fma(a, b, c) ((a) * (b) + (c))

INLINE wide wide_min(wide a, wide b) {
    return (wide){a[0] < b[0] ? a[0] : b[0]};
}

INLINE wide wide_max(wide a, wide b) {
    return (wide){a[0] > b[0] ? a[0] : b[0]};
}

INLINE precise precise_max(precise a, precise b) {
    return (precise){a[0] > b[0] ? a[0] : b[0]};
}

INLINE unsigned mask_bits(mask lanes) {
    return (unsigned)lanes[0] & 1;
}

INLINE unsigned precise_less_bits(precise a, precise b) {
    return a[0] < b[0];
}

INLINE precise precise_load(const float *from) {
    return (precise){*from};
}

INLINE void precise_store(float *to, precise value) {
    *to = (float)value[0];
}

INLINE void wide_gather_xyz(const void *const *points, wide xyz[3]) {
    memcpy(xyz, points[0], 3 * sizeof(wide));
}

INLINE quad wide_maxima(wide a, wide b, wide c, wide d) {
    return (quad){a[0], b[0], c[0], d[0]};
}
