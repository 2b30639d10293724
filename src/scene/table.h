// Tables of numbers, as text or NumPy arrays.
//
//     table_open(path, &rows, error);               // finds the columns and their names
//     table_read(&rows, tracer, picks, pick_count); // fills rows.values with some of them
//     table_close(&rows);                           // after a failure too
//
// `bad_file(&rows.file, ...)` reports a failure under the file's name.
#ifndef SCAPHE_SCENE_TABLE_H
#define SCAPHE_SCENE_TABLE_H

#include "scene/npy.h"
#include "scene/number.h"

enum { TABLE_MAX_COLUMNS = 64, TABLE_NAME_SIZE = 24, TABLE_MAX_ROWS = 500000000 };

typedef struct table {
    input file;
    size_t column_count;

    // From the header, as lower-case letters and digits with no units: "Normal X (m)" is "normalx".
    char names[TABLE_MAX_COLUMNS][TABLE_NAME_SIZE];
    bool has_header;

    npy_array npy;         // `npy.data` is NULL for text
    const char *first_row; // of text
    char separator;        // a space stands for any run of blanks
    size_t promised_rows;  // by a line above them that is one number; otherwise 0

    double *values; // a row after another, each finite and within SCAPHE_MAX_COORDINATE
    size_t row_count;
    digit_tally tally; // of the first three picks
} table;

// A table with no rows is a failure.
scaphe_status table_open(const char *path, table *rows, scaphe_error *error);

// For an input that is already open in `rows->file`, with the rest of `rows` zeroed.
scaphe_status table_find_layout(table *rows);

// The first column that has one of the names, which spaces part: "x east easting". Otherwise -1.
int table_find_column(const table *rows, const char *names);

// `picks` are different columns. The others may hold any text. `tracer` may be NULL.
scaphe_status table_read(table *rows, scaphe_tracer *tracer, const int *picks, size_t pick_count);
void table_close(table *rows);

#endif
