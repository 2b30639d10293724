// NumPy array files, read as tables.
#ifndef SCAPHE_SCENE_NPY_H
#define SCAPHE_SCENE_NPY_H

#include "scene/binary.h"
#include "scene/input.h"

typedef struct npy_array {
    const char *data;
    scalar_type type;
    bool big_endian;
    size_t rows, columns;
    size_t row_stride, column_stride; // in bytes
} npy_array;

bool is_npy(const input *file);

// An array with one axis is one row.
scaphe_status npy_read(const input *file, npy_array *values);
void npy_transpose(npy_array *values);

static inline double npy_value(const npy_array *values, size_t row, size_t column) {
    return load_scalar(values->data + row * values->row_stride + column * values->column_stride,
                       values->type, values->big_endian);
}

#endif
