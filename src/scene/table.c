// Reading a table's rows. Pieces of text are parsed side by side, straight into the result.
#include "scene/table.h"

#include "scene/array.h"
#include "scene/parallel.h"
#include "scene/table_field.h"
#include "scene/vector.h"

#include <stdlib.h>

// A piece's first rows show how the file prints numbers, unless all of theirs are short.
enum { TALLIED_ROWS = 256 };

typedef struct table_piece {
    span text;
    size_t first_row, room, row_count;
    digit_tally tally;

    // The first number with a decimal point, with a comma, and with a comma that cannot be
    // grouping thousands.
    span with_point, with_comma, with_decimal_comma;

    enum { SOUND, NOT_A_NUMBER, TOO_LARGE, TOO_FEW, TOO_MANY, TOTALS } fault;
    span faulty;
} table_piece;

typedef struct table_job {
    table *rows;
    table_piece *pieces;
    size_t piece_count, pick_count;
    int slots[TABLE_MAX_COLUMNS]; // for each column, its place among the picks or -1
    size_t label_column;          // the first that is not picked
} table_job;

static void measure_piece(void *user, size_t index, int worker) {
    (void)worker;
    const table_job *job = user;
    span text = text_piece((span){job->rows->first_row, job->rows->file.end}, index);
    job->pieces[index] = (table_piece){.text = text, .room = count_lines(text)};
}

static void note_mark(table_piece *piece, span field, const decimal *number) {
    const char *comma = memchr(field.begin, ',', span_length(field));
    if (!comma) {
        bool first = !piece->with_point.begin && memchr(field.begin, '.', span_length(field));
        piece->with_point = first ? field : piece->with_point;
        return;
    }
    piece->with_comma = piece->with_comma.begin ? piece->with_comma : field;
    if (field.end - comma != 4 || fabs(number->value) < 1 || fabs(number->value) >= 1000) {
        piece->with_decimal_comma = field;
    }
}

// Plain numbers with the marks already seen. Returns NULL for any other row.
static inline const char *read_plain_row(const table_job *job, const char *at, char separator,
                                         char point, double *row, digit_tally *tally) {
    for (size_t column = 0, count = job->pick_count;; at++) {
        decimal number;
        at = read_marked_decimal(*at == ' ' || separator == ' ' ? skip_blanks(at) : at, point,
                                 point, &number);
        if (!at || !is_coordinate(number.value)) {
            return NULL;
        }
        int slot = job->slots[column];
        row[slot] = number.value;
        if (!tally->has_five_digits && slot < 3) {
            tally_digits(tally, &number, slot);
        }
        if (++column == count) {
            return is_line_end(*at) ? at : NULL;
        }
        if (*at != separator && !(separator == ' ' && *at == '\t')) {
            return NULL;
        }
    }
}

static const char *fault(table_piece *piece, int kind, span faulty) {
    piece->fault = kind;
    piece->faulty = faulty;
    return NULL;
}

// As spreadsheets label a row that sums up the others.
static bool labels_totals(span label) {
    static const char *const words[] = {"total",  "totals", "subtotal", "grand total",
                                        "sum",    "mean",   "average",  "summe",
                                        "gesamt", "totaal", "totale",   "ergebnis"};
    label.end -= span_length(label) && label.end[-1] == ':';
    if (!span_length(label) || is_digit(label.end[-1])) { // most names, and quickly
        return false;
    }
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (span_is(label, words[i])) {
            return true;
        }
    }
    return false;
}

// Returns the line's end, having counted the row unless it is empty; or NULL after a fault.
static const char *read_any_row(const table_job *job, table_piece *piece, const char *at,
                                double *row) {
    span line = {at, find_line_end(at)};
    // Where the first column holds names, one may be "#1".
    bool named = job->slots[0] < 0 && at[0] == '#' && !ends_word(at[1]) &&
                 memchr(at, job->rows->separator, span_length(line));
    if (!named && ends_row(at + strspn(at, " \t,;|\"\x1A"))) {
        return line.end;
    }
    size_t picked = 0;
    for (size_t column = 0; !is_line_end(*at); column++) {
        if (picked == job->pick_count && ends_row(at)) {
            break;
        }
        span field = next_field(&at, job->rows->separator);
        if (column >= job->rows->column_count && span_length(field)) {
            return fault(piece, TOO_MANY, line);
        }
        int slot = column < job->rows->column_count ? job->slots[column] : -1;
        if (column == job->label_column && labels_totals(field)) {
            return fault(piece, TOTALS, field);
        }
        if (slot < 0) {
            continue;
        }
        decimal number;
        if (!field_number(field, &number)) {
            return fault(piece, NOT_A_NUMBER, field);
        }
        if (!is_coordinate(number.value)) {
            return fault(piece, TOO_LARGE, field);
        }
        if (slot < 3 && (piece->row_count < TALLIED_ROWS || !piece->tally.has_five_digits)) {
            tally_digits(&piece->tally, &number, slot);
        }
        note_mark(piece, field, &number);
        row[slot] = number.value;
        picked++;
    }
    piece->row_count++;
    return picked == job->pick_count ? line.end : fault(piece, TOO_FEW, line);
}

static void read_piece(void *user, size_t index, int worker) {
    (void)worker;
    const table_job *job = user;
    table_piece piece = job->pieces[index]; // a copy, so that no cache line is shared
    const char *at = piece.text.begin;
    while (at && (at += strspn(at, "\r\n")) < piece.text.end) {
        double *row = job->rows->values + (piece.first_row + piece.row_count) * job->pick_count;
        char point = piece.with_decimal_comma.begin ? ',' : '.';
        bool settled =
            job->pick_count == job->rows->column_count && piece.row_count >= TALLIED_ROWS &&
            (point == ',' ? job->rows->separator != ',' : piece.with_point.begin != NULL);
        for (const char *end;
             settled && at < piece.text.end &&
             (end = read_plain_row(job, at, job->rows->separator, point, row, &piece.tally));) {
            piece.row_count++;
            row += job->pick_count;
            at = *end ? end + 1 + (end[1] == '\n') : end;
        }
        if (at < piece.text.end) {
            at = *at ? read_any_row(job, &piece, at, row)
                     : fault(&piece, NOT_A_NUMBER, (span){at, at});
        }
    }
    job->pieces[index] = piece;
}

static scaphe_status report_fault(const table *rows, const table_piece *piece) {
    const input *file = &rows->file;
    span faulty = piece->faulty;
    if (piece->fault == TOO_FEW || piece->fault == TOO_MANY) {
        return bad_line(file, faulty.begin, "expected %zu values, but '%.*s' has %s",
                        rows->column_count, SHOW_SPAN(faulty),
                        piece->fault == TOO_FEW ? "fewer" : "more");
    }
    if (piece->fault == TOTALS) {
        return bad_line(file, faulty.begin,
                        "the row '%.*s' seems to sum up the others; remove it, or rename it",
                        SHOW_SPAN(faulty));
    }
    if (!span_length(faulty)) {
        return bad_line(file, faulty.begin, "%s",
                        *faulty.begin ? "a value is missing" : "found binary data");
    }
    return bad_line(file, faulty.begin, "expected a %s, but found '%.*s'",
                    piece->fault == TOO_LARGE ? "number within 1e15 of zero" : "finite number",
                    SHOW_SPAN(faulty));
}

static scaphe_status check_pieces(const table_job *job) {
    const table *rows = job->rows;
    span point = {0}, comma = {0};
    bool comma_is_decimal = rows->separator == ';';
    for (const table_piece *piece = job->pieces; piece < job->pieces + job->piece_count; piece++) {
        if (piece->fault) {
            return report_fault(rows, piece);
        }
        point = point.begin ? point : piece->with_point;
        comma = comma.begin ? comma : piece->with_comma;
        comma_is_decimal |= piece->with_decimal_comma.begin != NULL;
    }
    if (point.begin && comma.begin) {
        return bad_line(&rows->file, point.begin > comma.begin ? point.begin : comma.begin,
                        "'%.*s' has a point and '%.*s' a comma; write one decimal mark, and no "
                        "thousands separators",
                        SHOW_SPAN(point), SHOW_SPAN(comma));
    }
    if (comma.begin && !comma_is_decimal) {
        return bad_line(&rows->file, comma.begin,
                        "the comma in '%.*s' could mark decimals or thousands; write decimal "
                        "points, and no thousands separators",
                        SHOW_SPAN(comma));
    }
    return SCAPHE_OK;
}

static scaphe_status allocate_rows(const table_job *job, size_t count) {
    if (count > TABLE_MAX_ROWS) {
        return bad_file(&job->rows->file, "a table may have at most %d rows", TABLE_MAX_ROWS);
    }
    job->rows->values = allocate(count + 1, job->pick_count * sizeof(double));
    return job->rows->values ? SCAPHE_OK : no_memory(&job->rows->file);
}

static scaphe_status read_text(table_job *job, scaphe_tracer *tracer) {
    table *rows = job->rows;
    for_each_index(tracer, job->piece_count, measure_piece, job);
    size_t room = 0;
    for (size_t i = 0; i < job->piece_count; i++) {
        job->pieces[i].first_row = room;
        room += job->pieces[i].room;
    }
    RETURN_IF_FAILED(allocate_rows(job, room));
    for_each_index(tracer, job->piece_count, read_piece, job);
    RETURN_IF_FAILED(check_pieces(job));
    for (const table_piece *piece = job->pieces; piece < job->pieces + job->piece_count; piece++) {
        if (piece->first_row != rows->row_count) { // there were comments or empty rows
            memmove(rows->values + rows->row_count * job->pick_count,
                    rows->values + piece->first_row * job->pick_count,
                    piece->row_count * job->pick_count * sizeof(double));
        }
        rows->row_count += piece->row_count;
        tally_merge(&rows->tally, &piece->tally);
    }
    if (!rows->row_count) {
        return bad_file(&rows->file, "the file holds no rows of numbers");
    }
    if (rows->promised_rows && rows->promised_rows != rows->row_count) {
        return bad_file(&rows->file, "a line above the rows promises %zu, but there are %zu",
                        rows->promised_rows, rows->row_count);
    }
    return SCAPHE_OK;
}

static scaphe_status read_array(const table_job *job, const int *picks) {
    table *rows = job->rows;
    RETURN_IF_FAILED(allocate_rows(job, rows->npy.rows));
    for (double *value = rows->values; rows->row_count < rows->npy.rows; rows->row_count++) {
        for (size_t i = 0; i < job->pick_count; i++) {
            *value = npy_value(&rows->npy, rows->row_count, (size_t)picks[i]);
            if (!is_coordinate(*value++)) {
                return bad_file(&rows->file,
                                "row %zu: %g is not a finite number within 1e15 of zero",
                                rows->row_count, value[-1]);
            }
        }
    }
    return SCAPHE_OK;
}

scaphe_status table_read(table *rows, scaphe_tracer *tracer, const int *picks, size_t pick_count) {
    table_job job = {rows, .pick_count = pick_count};
    if (rows->npy.data) {
        return read_array(&job, picks);
    }
    memset(job.slots, -1, sizeof job.slots);
    for (size_t i = 0; i < pick_count; i++) {
        job.slots[picks[i]] = (int)i;
    }
    while (job.label_column < rows->column_count && job.slots[job.label_column] >= 0) {
        job.label_column++;
    }
    job.piece_count = piece_count((span){rows->first_row, rows->file.end});
    if (!(job.pieces = allocate(job.piece_count, sizeof *job.pieces))) {
        return no_memory(&rows->file);
    }
    scaphe_status status = read_text(&job, tracer);
    free(job.pieces);
    return status;
}

void table_close(table *rows) {
    free(rows->values);
    rows->values = NULL;
    input_close(&rows->file);
}
