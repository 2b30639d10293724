// Numbers as binary files store them.
#ifndef SCAPHE_SCENE_BINARY_H
#define SCAPHE_SCENE_BINARY_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the readers assume little-endian");

typedef enum scalar_type {
    SCALAR_INT8,
    SCALAR_UINT8,
    SCALAR_INT16,
    SCALAR_UINT16,
    SCALAR_INT32,
    SCALAR_UINT32,
    SCALAR_INT64,
    SCALAR_FLOAT32,
    SCALAR_FLOAT64,
} scalar_type;

static inline size_t scalar_size(scalar_type type) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 4, 8};
    return sizes[type];
}

static inline uint16_t load_uint16(const void *bytes, bool big_endian) {
    uint16_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return big_endian ? __builtin_bswap16(bits) : bits;
}

static inline uint32_t load_uint32(const void *bytes, bool big_endian) {
    uint32_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return big_endian ? __builtin_bswap32(bits) : bits;
}

static inline uint64_t load_uint64(const void *bytes, bool big_endian) {
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return big_endian ? __builtin_bswap64(bits) : bits;
}

static inline double load_scalar(const void *bytes, scalar_type type, bool big_endian) {
    union {
        uint32_t narrow_bits;
        uint64_t wide_bits;
        float narrow;
        double wide;
    } number;
    switch (type) {
    case SCALAR_INT8:
        return *(const int8_t *)bytes;
    case SCALAR_UINT8:
        return *(const uint8_t *)bytes;
    case SCALAR_INT16:
        return (int16_t)load_uint16(bytes, big_endian);
    case SCALAR_UINT16:
        return load_uint16(bytes, big_endian);
    case SCALAR_INT32:
        return (int32_t)load_uint32(bytes, big_endian);
    case SCALAR_UINT32:
        return load_uint32(bytes, big_endian);
    case SCALAR_INT64:
        return (double)(int64_t)load_uint64(bytes, big_endian);
    case SCALAR_FLOAT32:
        number.narrow_bits = load_uint32(bytes, big_endian);
        return number.narrow;
    default:
        number.wide_bits = load_uint64(bytes, big_endian);
        return number.wide;
    }
}

#endif
