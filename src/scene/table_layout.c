// Finding a text table's separator, header and first row.
#include "scene/table.h"

#include "scene/table_field.h"

#include <ctype.h>

enum { MOST_LINES_ABOVE = 1000, MOST_LINES_UNDER_TITLE = 32 };

static const char separators[] = ";,| \t";

static const char *skip_padding(const char *text, char separator) {
    while (*text == ' ' || (*text == '\t' && separator != '\t') || *text == '{' || *text == '[') {
        text++;
    }
    return text;
}

span next_field(const char **cursor, char separator) {
    const char *at = skip_padding(*cursor, separator);
    span field = {.begin = at};
    for (bool quoted = *at == '"'; !is_line_end(*at); at++) {
        quoted ^= *field.begin == '"' && *at == '"' && at > field.begin;
        if (!quoted && (*at == separator || (separator == ' ' && *at == '\t'))) {
            break;
        }
    }
    field = trim((span){field.begin, at});
    *cursor = separator == ' ' ? skip_blanks(at) : at + !is_line_end(*at);
    if (span_length(field) >= 2 && *field.begin == '"' && field.end[-1] == '"') {
        return trim((span){field.begin + 1, field.end - 1});
    }
    while (span_length(field) && (field.end[-1] == '}' || field.end[-1] == ']')) {
        field.end--;
    }
    return trim(field);
}

bool ends_row(const char *text) {
    if (*text != '#') {
        return is_line_end(*text);
    }
    size_t length = 1 + strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return strncmp(text, "#N/A", 4) != 0 &&
           (length < 4 || (text[length] != '!' && text[length] != '?'));
}

bool field_number(span field, decimal *number) {
    static const char minus_sign[] = "\xE2\x88\x92"; // some locales' spreadsheets write U+2212
    bool negated = !strncmp(field.begin, minus_sign, 3) && is_digit(field.begin[3]);
    char mark = memchr(field.begin, ',', span_length(field)) ? ',' : '.';
    if (!span_length(field) ||
        read_marked_decimal(field.begin + (negated ? 3 : 0), mark, mark, number) != field.end) {
        return false;
    }
    number->value *= negated ? -1 : 1;
    return true;
}

// Such as "1.5m", "(2)" or "N/A": no number, but no word for a header either.
static bool stands_for_number(span field) {
    static const char *const gaps[] = {"nan", "-nan", "inf", "-inf", "na", "n/a", "null", "none"};
    for (size_t i = 0; i < sizeof gaps / sizeof *gaps; i++) {
        if (span_is(field, gaps[i])) {
            return true;
        }
    }
    const char *at = field.begin;
    while (at < field.end && !isalnum((unsigned char)*at)) {
        at++;
    }
    return at < field.end && (is_digit(*at) || (*field.begin == '#' && !ends_row(field.begin)));
}

typedef struct line_shape {
    char separator;
    size_t fields; // up to the last that is not empty
    size_t filled, numbers, stand_ins;
} line_shape;

static line_shape measure_line(const char *line, char separator) {
    line_shape shape = {separator};
    for (size_t count = 1; count == 1 ? !is_line_end(*line) : !ends_row(line); count++) {
        span field = next_field(&line, separator);
        decimal number;
        shape.fields = span_length(field) ? count : shape.fields;
        shape.filled += span_length(field) > 0;
        bool is_number = field_number(field, &number);
        shape.numbers += is_number;
        shape.stand_ins += !is_number && stands_for_number(field);
    }
    return shape;
}

// The separator that yields the most numbers.
static line_shape find_shape(const char *line) {
    line_shape best = measure_line(line, separators[0]);
    for (const char *separator = separators + 1; *separator; separator++) {
        line_shape shape = measure_line(line, *separator);
        // Between tabs, a text may have spaces.
        bool labelled = *separator == '\t' && shape.numbers < shape.fields;
        bool breaks_tie = shape.stand_ins + labelled > best.stand_ins;
        if (shape.numbers > best.numbers || (shape.numbers == best.numbers && breaks_tie)) {
            best = shape;
        }
    }
    return best;
}

// A row with a slip in it must not pass for a title, or its point would vanish.
static bool is_row(const char *line, line_shape shape, line_shape above) {
    bool under_header = shape.fields >= 3 && above.fields == shape.fields && !above.numbers;
    if (ends_row(skip_blanks(line))) {
        return under_header && shape.numbers >= 3; // its name may be "#1"
    }
    return shape.numbers >= 3 ||
           (shape.filled >= 3 && shape.numbers + shape.stand_ins == shape.filled) ||
           (shape.numbers == 2 && shape.filled <= 4) ||
           (shape.numbers == 1 && shape.fields >= 3 && (under_header || shape.filled == 1));
}

// Returns whether the field is only a unit.
static bool simplify_name(span field, char name[TABLE_NAME_SIZE]) {
    size_t length = 0;
    const char *at = field.begin;
    for (; at < field.end && *at != '(' && *at != '['; at++) {
        if (isalnum((unsigned char)*at) && length + 1 < TABLE_NAME_SIZE) {
            name[length++] = (char)tolower((unsigned char)*at);
        }
    }
    name[length] = 0;
    return at < field.end && !length;
}

// Returns how many names the line has, or 0 if it cannot be a header.
static size_t read_names(const char *line, char separator, table *header) {
    line += strspn(line, "#/% ");
    if (separator == ' ' && memchr(line, '\t', (size_t)(find_line_end(line) - line))) {
        separator = '\t';
    }
    size_t named = 0;
    for (size_t count = 0; !is_line_end(*line) && count < TABLE_MAX_COLUMNS;) {
        bool bracketed = *line == '[';
        char *name = header->names[count];
        if ((simplify_name(next_field(&line, separator), name) || bracketed) && separator == ' ') {
            *name = 0;
            continue;
        }
        if (count == 1 && *name && !strcmp(name, header->names[0])) {
            return 0; // a line of units
        }
        count++;
        named = *name ? count : named;
    }
    return named;
}

static bool names_axes(const char *line, char separator) {
    table header = {0};
    header.column_count = read_names(line, separator, &header);
    return table_find_column(&header, "x") >= 0 && table_find_column(&header, "y") >= 0;
}

static scaphe_status find_header(table *rows) {
    const input *file = &rows->file;
    bool misfit = false, named_axes = false; // no note under such a header takes its place
    for (const char *line = skip_space(file->begin); line < rows->first_row;
         line = skip_space(find_line_end(line))) {
        table header = {0};
        size_t count = header.column_count = read_names(line, rows->separator, &header);
        bool has_axes = names_axes(line, rows->separator) && !ends_row(line);
        bool fits = count == rows->column_count && (has_axes || !named_axes);
        if (fits || (has_axes && count > rows->column_count)) {
            named_axes = has_axes;
            // The first row's last fields may be empty.
            rows->column_count = count;
            memcpy(rows->names, header.names, sizeof rows->names);
            rows->has_header = true;
        } else if (has_axes) {
            misfit = true;
        }
    }
    if (misfit && !rows->has_header) {
        return bad_line(file, rows->first_row, "the row has %zu values, more than the header names",
                        rows->column_count);
    }
    return SCAPHE_OK;
}

static const char *next_line(const char *line) {
    line = find_line_end(line);
    return line + strspn(line, "\r\n");
}

static bool is_axis_header(const char *line) {
    bool found = false;
    for (const char *separator = separators; *separator; separator++) {
        found |= names_axes(line, *separator);
    }
    return found && !find_shape(line).numbers;
}

// Whether a line with numbers in it is a title, such as "Block 7 level 2": it stands above a
// header, or does not fit the rows below it.
static bool is_title(const char *line, line_shape shape) {
    decimal number;
    const char *cursor = line;
    bool starts_with_number = field_number(next_field(&cursor, shape.separator), &number);
    bool has_words = shape.numbers + shape.stand_ins < shape.filled;
    if (shape.filled > 1 && (!has_words || (starts_with_number && shape.numbers >= 3))) {
        return false;
    }
    const char *below = next_line(line);
    for (int i = 0; *below && i < MOST_LINES_UNDER_TITLE; i++, below = next_line(below)) {
        if (is_axis_header(below)) {
            return true;
        }
        line_shape row = find_shape(below);
        if (row.numbers >= 3 && row.numbers == row.filled) {
            line_shape own = measure_line(line, row.separator);
            return has_words && (!own.numbers || (!starts_with_number && own.numbers < 3 &&
                                                  own.fields != row.fields));
        }
    }
    return false;
}

// pandas heads unnamed columns "0,1,2", and gives every float a decimal point.
static bool has_numbered_header(const table *rows) {
    const char *header = rows->first_row, *row = next_line(header);
    for (size_t column = 0; column < rows->column_count; column++) {
        span name = next_field(&header, rows->separator), value = next_field(&row, rows->separator);
        if (span_length(name) != 1 || (size_t)(*name.begin - '0') != column ||
            strcspn(value.begin, ".,e") >= span_length(value)) {
            return false;
        }
    }
    return !rows->has_header;
}

static scaphe_status start_rows(table *rows, const char *line, line_shape shape) {
    if (shape.fields > TABLE_MAX_COLUMNS) {
        return bad_line(&rows->file, line, "a row may have at most %d values", TABLE_MAX_COLUMNS);
    }
    rows->first_row = line;
    rows->separator = shape.separator;
    rows->column_count = shape.fields;
    RETURN_IF_FAILED(find_header(rows));
    if (has_numbered_header(rows)) {
        return bad_line(&rows->file, line,
                        "this could be a row or a header of column numbers; put a header such as "
                        "x,y,z above a row, or in place of a header");
    }
    return SCAPHE_OK;
}

static scaphe_status find_text_layout(table *rows) {
    const input *file = &rows->file;
    const char *line = file->begin, *above = "";
    bool past_header = false;
    for (int count = 0; line < file->end && count < MOST_LINES_ABOVE; line = next_line(line)) {
        if (!*line) {
            return bad_file(file, "this is neither a text table nor a .npy array");
        }
        line_shape shape = find_shape(line);
        bool title = shape.numbers && !past_header && is_title(line, shape);
        if (!title && is_row(line, shape, measure_line(above, shape.separator))) {
            return start_rows(rows, line, shape);
        }
        past_header = past_header || (shape.filled && is_axis_header(line));
        if (!title && shape.numbers == 1 && shape.fields == 1) {
            uint64_t promised = 0;
            if (!ends_row(skip_blanks(read_digits(skip_blanks(line), &promised))) || !promised ||
                rows->promised_rows) {
                return bad_line(file, line, "the row has only one value");
            }
            rows->promised_rows = promised;
        }
        above = shape.filled ? line : above;
        count += shape.filled > 0;
    }
    return bad_file(file, "the file holds no rows of numbers");
}

scaphe_status table_find_layout(table *rows) {
    if (is_npy(&rows->file)) {
        RETURN_IF_FAILED(npy_read(&rows->file, &rows->npy));
        rows->column_count = rows->npy.columns;
        return rows->npy.rows && rows->npy.columns ? SCAPHE_OK
                                                   : bad_file(&rows->file, "the array is empty");
    }
    if (input_starts_with(&rows->file, "PK\3\4")) {
        return bad_file(&rows->file, "this is a workbook or other archive; save it as CSV or .npy");
    }
    RETURN_IF_FAILED(input_decode_text(&rows->file));
    return find_text_layout(rows);
}

scaphe_status table_open(const char *path, table *rows, scaphe_error *error) {
    *rows = (table){0};
    RETURN_IF_FAILED(input_open(&rows->file, path, error));
    return table_find_layout(rows);
}

int table_find_column(const table *rows, const char *names) {
    for (span name; span_length(name = next_word(&names));) {
        for (size_t i = 0; i < rows->column_count && i < TABLE_MAX_COLUMNS; i++) {
            if (span_is(name, rows->names[i])) {
                return (int)i;
            }
        }
    }
    return -1;
}
