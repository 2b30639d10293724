// Exact signs of polynomials in floats. A double-precision estimate with an error bound settles
// nearly all; the rest are summed without rounding, as Shewchuk's floating-point expansions.
#ifndef SCAPHE_CORE_EXACT_H
#define SCAPHE_CORE_EXACT_H

// The vector to - from, which need not be representable. Both point to three floats.
typedef struct difference {
    const float *to, *from;
} difference;

// How far a plane is thickened along axis i: shared + per_axis[i].
typedef struct margin {
    double shared;
    const float *per_axis;
} margin;

extern const float EXACT_ZERO[3];

// The sign of x . y.
int exact_dot_sign(difference x, difference y);

// With n = x cross y, the sign of n . z - sum |n[i]| (margin along i).
int exact_triple_sign(difference x, difference y, difference z, margin thickness);

#endif
