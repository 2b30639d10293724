// 4x4 matrices of doubles, by rows.
#ifndef SCAPHE_GL_MATRIX_H
#define SCAPHE_GL_MATRIX_H

#include <stdbool.h>

typedef struct matrix {
    double m[4][4];
} matrix;

// Floats are by columns, as GL has them.
matrix gl_matrix_from_floats(const float columns[16]);
void gl_matrix_to_floats(const matrix *a, float columns[16]);

matrix gl_matrix_product(const matrix *a, const matrix *b);

double gl_matrix_determinant(const matrix *a);

// False if `a` is singular or not finite.
bool gl_matrix_invert(const matrix *a, matrix *inverse);

#endif
