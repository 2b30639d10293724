// Point files: text tables and NumPy arrays in, NumPy arrays out.
#ifndef SCAPHE_SCENE_POINTS_H
#define SCAPHE_SCENE_POINTS_H

#include <scaphe/scaphe.h>

#include <stdio.h>

typedef struct point_file {
    // Ready for scaphe_trace. `normals.data` is NULL if the rows have three columns.
    scaphe_receivers receivers;
    struct table *table; // private
} point_file;

// Reads rows of `x y z` or `x y z nx ny nz`. `tracer` lends its threads, and may be NULL.
scaphe_status points_load(const char *path, scaphe_tracer *tracer, point_file *points,
                          scaphe_error *error);
void points_free(point_file *points);

// The same for a table that is open. The receivers last until it is closed.
scaphe_status points_from_table(struct table *rows, scaphe_tracer *tracer,
                                scaphe_receivers *receivers);

typedef enum npy_type { NPY_UINT8, NPY_FLOAT64 } npy_type;

// Writes an array of shape (count,). Failures show in the stream's error flag.
void npy_write(FILE *stream, npy_type type, const void *values, size_t count);

#endif
