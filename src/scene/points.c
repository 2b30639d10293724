#include "scene/points.h"

#include "scene/array.h"
#include "scene/parallel.h"
#include "scene/table.h"
#include "scene/vector.h"

#include <stdlib.h>

enum { COARSEST_POINT_PLACE = -3 };

static void describe_rows(const void *rows, size_t count, size_t columns, scaphe_number type,
                          scaphe_receivers *receivers) {
    size_t size = type == SCAPHE_FLOAT32 ? sizeof(float) : sizeof(double);
    receivers->positions = (scaphe_points){rows, count, columns * size, type};
    if (columns == 6) {
        receivers->normals = receivers->positions;
        receivers->normals.data = (const char *)rows + 3 * size;
    }
}

static size_t find_columns(const table *rows, const char *const names[3], int picks[3]) {
    size_t found = 0;
    for (int axis = 0; axis < 3; axis++) {
        found += (picks[axis] = table_find_column(rows, names[axis])) >= 0;
    }
    return found;
}

static const char *const column_names[] = {
    "x px posx positionx pointx xcoord points0",
    "y py posy positiony pointy ycoord points1",
    "z pz posz positionz pointz zcoord points2",
    "nx normalx xnormal normx vx dx dirx xn vecx vectorx directionx normals0",
    "ny normaly ynormal normy vy dy diry yn vecy vectory directiony normals1",
    "nz normalz znormal normz vz dz dirz zn vecz vectorz directionz normals2"};

static scaphe_status choose_by_name(const table *rows, int picks[6], size_t *count) {
    // These are a normal only if all three are there.
    static const char *const letters[][3] = {{"u", "v", "w"}, {"i", "j", "k"}};
    size_t normals = find_columns(rows, column_names + 3, picks + 3);
    for (size_t i = 0; !normals && i < sizeof letters / sizeof *letters; i++) {
        normals = find_columns(rows, letters[i], picks + 3) == 3 ? 3 : 0;
    }
    *count = normals ? 6 : 3;
    if (normals % 3) {
        return bad_file(&rows->file, "the header must name all of nx, ny and nz or none");
    }
    for (size_t column = (size_t)picks[0] + 1; column < rows->column_count; column++) {
        if (!strcmp(rows->names[column], rows->names[picks[0]])) {
            return bad_file(&rows->file, "two columns are named '%s'; call a normal's nx, ny, nz",
                            rows->names[column]);
        }
    }
    return SCAPHE_OK;
}

static scaphe_status choose_by_place(const table *rows, int picks[6], size_t *count) {
    *count = rows->column_count;
    if (*count != 3 && *count != 6) {
        return bad_line(&rows->file, rows->first_row,
                        "a row must be x y z or x y z nx ny nz unless a header names x, y and z, "
                        "but this one has %zu values",
                        *count);
    }
    for (size_t i = 0; i < *count; i++) {
        int named = table_find_column(rows, column_names[i]);
        if (named >= 0 && (size_t)named != i) {
            return bad_file(&rows->file, "the header must name all of x, y and z, or none");
        }
        picks[i] = (int)i;
    }
    static const char not_x[] = "id index no nr name point n north northing lat latitude lon long "
                                "longitude";
    if (table_find_column(rows, not_x) == 0) {
        return bad_file(&rows->file,
                        "the first column is '%s', not x; name the model's axes x, y and z in the "
                        "header",
                        rows->names[0]);
    }
    return SCAPHE_OK;
}

// Point clouds are saved as x y z r g b, often with no header.
static bool normals_are_colours(const table *rows) {
    bool tinted = false;
    for (const double *row = rows->values; row < rows->values + 6 * rows->row_count; row += 6) {
        for (int i = 3; i < 6; i++) {
            if (row[i] < 0 || row[i] > UINT8_MAX || row[i] != floor(row[i])) {
                return false;
            }
        }
        tinted |= fmin(row[3], fmin(row[4], row[5])) > 10;
    }
    return tinted;
}

static scaphe_status read_text(table *rows, scaphe_tracer *tracer, scaphe_receivers *receivers) {
    int picks[6];
    size_t count;
    bool named = find_columns(rows, column_names, picks) == 3;
    RETURN_IF_FAILED((named ? choose_by_name : choose_by_place)(rows, picks, &count));
    RETURN_IF_FAILED(table_read(rows, tracer, picks, count));
    if (!named && count == 6 && normals_are_colours(rows)) {
        return bad_file(&rows->file, "the last three columns could be colours or normals; add the "
                                     "header 'x y z r g b' or 'x y z nx ny nz'");
    }
    describe_rows(rows->values, rows->row_count, count, SCAPHE_FLOAT64, receivers);
    receivers->rounded_to = tally_step(&rows->tally, COARSEST_POINT_PLACE);
    input_close(&rows->file);
    return SCAPHE_OK;
}

// Floats stay floats, so that the tracer knows how finely they were rounded.
static bool repack_rows(void *user, size_t begin, size_t end) {
    table *rows = user;
    const npy_array *values = &rows->npy;
    for (size_t row = begin, i = begin * values->columns; row < end; row++) {
        for (size_t column = 0; column < values->columns; column++, i++) {
            if (values->type == SCALAR_FLOAT32) {
                ((float *)rows->values)[i] = (float)npy_value(values, row, column);
            } else {
                rows->values[i] = npy_value(values, row, column);
            }
        }
    }
    return true;
}

// Compares bits, since compilers vectorise that more readily.
static bool check_numbers(void *user, size_t begin, size_t end) {
    const scaphe_points *rows = user;
    const char *first = (const char *)rows->data + begin * rows->stride;
    size_t size = (end - begin) * rows->stride;
    uint64_t excess = 0;
    if (rows->type == SCAPHE_FLOAT32) {
        const uint32_t most = load_uint32(&(float){SCAPHE_MAX_COORDINATE}, false);
        uint32_t narrow = 0;
        for (size_t at = 0; at < size; at += sizeof(float)) {
            narrow |= most - (load_uint32(first + at, false) & INT32_MAX);
        }
        return narrow <= INT32_MAX;
    }
    const uint64_t most = load_uint64(&(double){SCAPHE_MAX_COORDINATE}, false);
    for (size_t at = 0; at < size; at += sizeof(double)) {
        excess |= most - (load_uint64(first + at, false) & INT64_MAX);
    }
    return excess <= INT64_MAX;
}

static scaphe_status read_array(table *rows, scaphe_tracer *tracer, scaphe_receivers *receivers) {
    npy_array *values = &rows->npy;
    if (values->columns != 3 && values->columns != 6) {
        if (values->rows != 3 && values->rows != 6) {
            return bad_file(&rows->file,
                            "the array's shape must be (N, 3) or (N, 6), not (%zu, %zu)",
                            values->rows, values->columns);
        }
        npy_transpose(values);
    }
    if (values->rows > TABLE_MAX_ROWS) {
        return bad_file(&rows->file, "there may be at most %d points", TABLE_MAX_ROWS);
    }
    scaphe_number type = values->type == SCALAR_FLOAT32 ? SCAPHE_FLOAT32 : SCAPHE_FLOAT64;
    size_t size = type == SCAPHE_FLOAT32 ? sizeof(float) : sizeof(double);
    const void *data = values->data;
    if (values->type < SCALAR_FLOAT32 || values->big_endian || values->column_stride != size ||
        (uintptr_t)data % size) {
        if (!(data = rows->values = allocate(values->rows, values->columns * size))) {
            return no_memory(&rows->file);
        }
        for_each_range(tracer, values->rows, repack_rows, rows);
    }
    describe_rows(data, values->rows, values->columns, type, receivers);
    if (for_each_range(tracer, values->rows, check_numbers, &receivers->positions)) {
        return SCAPHE_OK;
    }
    size_t row = 0;
    while (check_numbers(&receivers->positions, row, row + 1)) {
        row++;
    }
    return bad_file(&rows->file, "point %zu is not made of finite numbers within 1e15 of zero",
                    row);
}

scaphe_status points_from_table(table *rows, scaphe_tracer *tracer, scaphe_receivers *receivers) {
    return (rows->npy.data ? read_array : read_text)(rows, tracer, receivers);
}

scaphe_status points_load(const char *path, scaphe_tracer *tracer, point_file *points,
                          scaphe_error *error) {
    *points = (point_file){.table = malloc(sizeof(table))};
    if (!points->table) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory");
    }
    scaphe_status status = table_open(path, points->table, error);
    status = status ? status : points_from_table(points->table, tracer, &points->receivers);
    if (status) {
        points_free(points);
    }
    return status;
}

void points_free(point_file *points) {
    if (points->table) {
        table_close(points->table);
    }
    free(points->table);
    *points = (point_file){0};
}
