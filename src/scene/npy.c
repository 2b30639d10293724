#include "scene/npy.h"

#include "scene/points.h"
#include "scene/text.h"

#define NPY_MAGIC "\x93NUMPY"

enum { LONGEST_HEADER = 4096, HEADER_ALIGNMENT = 64 };

bool is_npy(const input *file) {
    return input_starts_with(file, NPY_MAGIC);
}

// The header is a Python dictionary.
static const char *find_value(const char *header, const char *key) {
    const char *at = strstr(header, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? skip_blanks(at + 1) : "";
}

static scaphe_status parse_type(const input *file, const char *text, npy_array *values) {
    static const char *const codes[] = {"i1", "u1", "i2", "u2", "i4", "u4", "i8", "f4", "f8"};
    for (scalar_type type = 0; strlen(text) > 4 && type <= SCALAR_FLOAT64; type++) {
        if (!strncmp(text + 2, codes[type], 2) && text[4] == text[0]) {
            values->type = type;
            values->big_endian = text[1] == '>';
            return SCAPHE_OK;
        }
    }
    return bad_file(file, "the array must hold float32, float64 or integers, but its type is %.*s",
                    (int)strcspn(text, ","), text);
}

static scaphe_status parse_shape(const input *file, const char *text, npy_array *values) {
    if (*text != '(' || !strchr(text, ')')) {
        return bad_file(file, "the array's header gives no shape");
    }
    uint64_t lengths[2] = {0};
    size_t axes = 0;
    const char *at = skip_blanks(text + 1);
    for (; axes < 2 && is_digit(*at); axes++) {
        const char *end = read_digits(at, &lengths[axes]);
        lengths[axes] = end - at > MOST_WHOLE_DIGITS ? UINT64_MAX : lengths[axes];
        at = end + strspn(end, "L, ");
    }
    if (*at != ')' || !axes) {
        return bad_file(file, "the array must have rows and columns, but its shape is %.*s)",
                        (int)strcspn(text, ")"), text);
    }
    values->rows = axes == 2 ? lengths[0] : 1;
    values->columns = lengths[axes - 1];
    return SCAPHE_OK;
}

scaphe_status npy_read(const input *file, npy_array *values) {
    bool short_length = file->begin[6] == 1;
    size_t start = short_length ? 10 : 12;
    size_t length =
        short_length ? load_uint16(file->begin + 8, false) : load_uint32(file->begin + 8, false);
    if (start + length > input_size(file)) {
        return bad_file(file, "the file is cut short within its header");
    }
    char header[LONGEST_HEADER + INPUT_PADDING] = "";
    memcpy(header, file->begin + start, length < LONGEST_HEADER ? length : LONGEST_HEADER);
    *values = (npy_array){.data = file->begin + start + length};
    RETURN_IF_FAILED(parse_type(file, find_value(header, "descr"), values));
    RETURN_IF_FAILED(parse_shape(file, find_value(header, "shape"), values));
    char order = *find_value(header, "fortran_order");
    if (order != 'T' && order != 'F') {
        return bad_file(file, "the array's header gives no order of axes");
    }
    size_t size = scalar_size(values->type), held = (size_t)(file->end - values->data), count;
    if (__builtin_mul_overflow(values->rows, values->columns, &count) || count > held / size) {
        return bad_file(file, "the file is cut short: its header promises %zu by %zu numbers",
                        values->rows, values->columns);
    }
    if (count * size < held) {
        return bad_file(file, "the file holds more than its header's shape says");
    }
    values->row_stride = order == 'T' ? size : size * values->columns;
    values->column_stride = order == 'T' ? size * values->rows : size;
    return SCAPHE_OK;
}

void npy_transpose(npy_array *values) {
    npy_array before = *values;
    values->rows = before.columns;
    values->columns = before.rows;
    values->row_stride = before.column_stride;
    values->column_stride = before.row_stride;
}

void npy_write(FILE *stream, npy_type type, const void *values, size_t count) {
    enum { SIZE = 2 * HEADER_ALIGNMENT, LENGTH = SIZE - 10 };
    char header[SIZE];
    snprintf(header, sizeof header, "{'descr': '%s', 'fortran_order': False, 'shape': (%zu,), }",
             type == NPY_UINT8 ? "|u1" : "<f8", count);
    fprintf(stream, "%s%c%c%c%c%-*s\n", NPY_MAGIC, 1, 0, LENGTH, 0, LENGTH - 1, header);
    fwrite(values, type == NPY_UINT8 ? 1 : sizeof(double), count, stream);
}
