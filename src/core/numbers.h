// Small arithmetic that compiles to single instructions, unlike fminf and fmaxf.
#ifndef SCAPHE_CORE_NUMBERS_H
#define SCAPHE_CORE_NUMBERS_H

#include <stddef.h>

static inline float min_float(float a, float b) {
    return a < b ? a : b;
}

static inline float max_float(float a, float b) {
    return a > b ? a : b;
}

static inline double min_double(double a, double b) {
    return a < b ? a : b;
}

static inline double max_double(double a, double b) {
    return a > b ? a : b;
}

static inline size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t divide_up(size_t count, size_t divisor) {
    return count / divisor + (count % divisor != 0);
}

// The index of the kth of `samples` elements spread over `count`. Each is moved by a hash within
// its share, so that no pattern in the elements lines up with the samples.
static inline size_t sample_index(size_t k, size_t samples, size_t count) {
    double share = (double)count / (double)samples;
    double within = (double)(k * 40503 % 65536) / 65536;
    return min_size((size_t)(((double)k + within) * share), count - 1);
}

#endif
