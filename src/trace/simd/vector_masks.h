// What the instruction sets with no mask registers share: a mask is a vector of 0 and -1.

typedef float wide __attribute__((vector_size(4 * WIDTH)));
typedef double precise __attribute__((vector_size(8 * PRECISE_WIDTH)));
typedef int32_t mask __attribute__((vector_size(4 * WIDTH)));

INLINE mask wide_less(wide a, wide b) {
    return a < b;
}

INLINE mask wide_at_most(wide a, wide b) {
    return a <= b;
}

// Of values below 2^31.
INLINE mask wide_nonzero(const uint32_t *from) {
    mask values;
    memcpy(&values, from, sizeof values);
    return values > 0;
}

INLINE wide wide_select(mask where, wide then, wide otherwise) {
    return (wide)((where & (mask)then) | (~where & (mask)otherwise));
}

INLINE mask mask_from_bits(unsigned bits) {
    static const uint32_t lane_bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    mask lanes;
    memcpy(&lanes, lane_bits, sizeof lanes);
    return (lanes & (int32_t)bits) == lanes;
}

INLINE void wide_gather_xyz(const void *const *points, wide xyz[3]);

INLINE void wide_load_xyz(const void *first, wide xyz[3]) {
    const void *points[WIDTH];
    _Pragma("GCC unroll 8") for (int i = 0; i < WIDTH; i++) {
        points[i] = (const char *)first + i * sizeof(float[3]);
    }
    wide_gather_xyz(points, xyz);
}

INLINE uint32_t *emit_lanes(uint32_t *to, unsigned bits, uint32_t first, int shift) {
    typedef uint32_t four __attribute__((vector_size(16)));
    static const four lanes[16] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3},
    };
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    four base = first + (four){0};
    _Pragma("GCC unroll 4") for (unsigned lane = 0; lane < 16; lane += 4) {
        four values = ((lanes[bits >> lane & 15] + lane) << shift) + base;
        memcpy(to, &values, sizeof values);
        to += counts[bits >> lane & 15];
    }
    return to;
}
