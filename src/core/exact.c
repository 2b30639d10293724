#include "core/exact.h"

#include <math.h>

// Products of three floats lie between 2^-470 and 2^400, so no double here underflows or overflows.
// The compiler must not fuse or reorder the arithmetic.

const float EXACT_ZERO[3] = {0, 0, 0};

// A sum of terms that do not overlap, smallest first, with no zeros. Each addition lengthens it by
// at most one: a cross product's component has 2 x 2 x 2 x 2 terms, and the triple sum has
// 3 x 16 x (2 + 2) x 2.
enum { MAX_TERMS = 384 };

typedef struct expansion {
    int count;
    double terms[MAX_TERMS];
} expansion;

static void add(expansion *sum, double value) {
    int kept = 0;
    for (int i = 0; i < sum->count; i++) {
        double term = sum->terms[i];
        double total = value + term;
        double from_term = total - value;
        double lost = (value - (total - from_term)) + (term - from_term);
        if (lost != 0) {
            sum->terms[kept++] = lost;
        }
        value = total;
    }
    if (value != 0) {
        sum->terms[kept++] = value;
    }
    sum->count = kept;
}

static double upper_half(double value) {
    double scaled = value * (0x1p27 + 1);
    return scaled - (scaled - value);
}

// sum += sign x y, by Dekker's exact product.
static void add_product(expansion *sum, int sign, const expansion *x, const expansion *y) {
    for (int i = 0; i < x->count; i++) {
        double a = sign * x->terms[i], a_high = upper_half(a), a_low = a - a_high;
        for (int j = 0; j < y->count; j++) {
            double b = y->terms[j], b_high = upper_half(b), b_low = b - b_high;
            double product = a * b;
            double lost =
                a_low * b_low - (((product - a_high * b_high) - a_low * b_high) - a_high * b_low);
            if (lost != 0) {
                add(sum, lost);
            }
            add(sum, product);
        }
    }
}

static void set_sum(expansion *sum, double a, double b) {
    sum->count = 0;
    add(sum, a);
    add(sum, b);
}

static void set_component(expansion *sum, difference vector, int axis) {
    set_sum(sum, vector.to[axis], -vector.from[axis]);
}

static void add_component_product(expansion *sum, int sign, difference x, int i, difference y,
                                  int j) {
    expansion a, b;
    set_component(&a, x, i);
    set_component(&b, y, j);
    add_product(sum, sign, &a, &b);
}

static int sign_of(double value) {
    return (value > 0) - (value < 0);
}

static int expansion_sign(const expansion *sum) {
    return sum->count ? sign_of(sum->terms[sum->count - 1]) : 0;
}

static double rounded(difference vector, int axis) {
    return (double)vector.to[axis] - vector.from[axis];
}

// An estimate below passes through at most 10 roundings, each within 2^-53 of `size`, the same sum
// with every term made positive.
static int is_settled(double estimate, double size) {
    return fabs(estimate) >= 0x1p-49 * size;
}

int exact_dot_sign(difference x, difference y) {
    double estimate = 0, size = 0;
    for (int i = 0; i < 3; i++) {
        double term = rounded(x, i) * rounded(y, i);
        estimate += term;
        size += fabs(term);
    }
    if (is_settled(estimate, size)) {
        return sign_of(estimate);
    }
    expansion sum;
    sum.count = 0;
    for (int i = 0; i < 3; i++) {
        add_component_product(&sum, 1, x, i, y, i);
    }
    return expansion_sign(&sum);
}

static int unrounded_triple_sign(difference x, difference y, difference z, margin thickness) {
    expansion sum, normal, factor;
    sum.count = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        normal.count = 0;
        add_component_product(&normal, 1, x, j, y, k);
        add_component_product(&normal, -1, x, k, y, j);
        set_component(&factor, z, i);
        add_product(&sum, 1, &normal, &factor);
        set_sum(&factor, thickness.shared, thickness.per_axis[i]);
        add_product(&sum, -expansion_sign(&normal), &normal, &factor);
    }
    return expansion_sign(&sum);
}

int exact_triple_sign(difference x, difference y, difference z, margin thickness) {
    double estimate = 0, size = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        double plus = rounded(x, j) * rounded(y, k), minus = rounded(x, k) * rounded(y, j);
        double along = rounded(z, i), thick = thickness.shared + thickness.per_axis[i];
        estimate += (plus - minus) * along - fabs(plus - minus) * thick;
        size += (fabs(plus) + fabs(minus)) * (fabs(along) + thick);
    }
    return is_settled(estimate, size) ? sign_of(estimate)
                                      : unrounded_triple_sign(x, y, z, thickness);
}
