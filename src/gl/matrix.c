#include "gl/matrix.h"

#include <math.h>

matrix gl_matrix_from_floats(const float columns[16]) {
    matrix a;
    for (int i = 0; i < 16; i++) {
        a.m[i % 4][i / 4] = columns[i];
    }
    return a;
}

void gl_matrix_to_floats(const matrix *a, float columns[16]) {
    for (int i = 0; i < 16; i++) {
        columns[i] = (float)a->m[i % 4][i / 4];
    }
}

matrix gl_matrix_product(const matrix *a, const matrix *b) {
    matrix product = {0};
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
            for (int k = 0; k < 4; k++) {
                product.m[i][j] += a->m[i][k] * b->m[k][j];
            }
        }
    }
    return product;
}

static double cofactor(const matrix *a, int row, int column) {
    const double *r0 = a->m[(row + 1) % 4], *r1 = a->m[(row + 2) % 4], *r2 = a->m[(row + 3) % 4];
    int x = (column + 1) % 4, y = (column + 2) % 4, z = (column + 3) % 4;
    double minor = r0[x] * (r1[y] * r2[z] - r1[z] * r2[y]) +
                   r0[y] * (r1[z] * r2[x] - r1[x] * r2[z]) +
                   r0[z] * (r1[x] * r2[y] - r1[y] * r2[x]);
    return (row + column) % 2 ? -minor : minor;
}

double gl_matrix_determinant(const matrix *a) {
    double determinant = 0;
    for (int j = 0; j < 4; j++) {
        determinant += a->m[0][j] * cofactor(a, 0, j);
    }
    return determinant;
}

bool gl_matrix_invert(const matrix *a, matrix *inverse) {
    double determinant = gl_matrix_determinant(a);
    if (!isnormal(determinant)) {
        return false;
    }
    for (int i = 0; i < 16; i++) {
        inverse->m[i / 4][i % 4] = cofactor(a, i % 4, i / 4) / determinant;
    }
    return true;
}
