#include "scene/ply_body.h"

#include "scene/parallel.h"
#include "scene/polygon.h"
#include "scene/vector.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { TALLIED_VERTICES = 4096 };

static const ply_property *properties_of(const ply_reader *reader) {
    return reader->element->properties.items;
}

// Names the line in text, and the record in binary.
PRINTF_LIKE(2, 3)
static scaphe_status bad_record(const ply_reader *reader, const char *format, ...) {
    char cause[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (reader->header.is_text) {
        return bad_line(reader->file, reader->at, "%s", cause);
    }
    return bad_file(reader->file, "%.*s %zu: %s", SHOW_SPAN(reader->element->name), reader->record,
                    cause);
}

static scaphe_status cut_short(const ply_reader *reader) {
    return bad_file(reader->file, "the file is cut short after %zu of %zu '%.*s'", reader->record,
                    reader->element->count, SHOW_SPAN(reader->element->name));
}

static scaphe_status read_odd_word(ply_reader *reader, ply_role role, double *value) {
    const char *rest = reader->at;
    span word = next_word(&rest);
    if (word.begin >= reader->file->end) {
        return cut_short(reader);
    }
    if (span_length(word) && role >= PLY_NX && role <= PLY_IGNORED) { // "nan", for instance
        reader->at = rest;
        *value = 0;
        return SCAPHE_OK;
    }
    return expected(reader->file, reader->at, "a finite number");
}

static inline scaphe_status read_value(ply_reader *reader, scalar_type type, ply_role role,
                                       double *value) {
    if (reader->header.is_text) {
        decimal number;
        if (!next_decimal(&reader->at, &number)) {
            return read_odd_word(reader, role, value);
        }
        if (role < PLY_NX && reader->record < TALLIED_VERTICES) {
            tally_digits(&reader->tally, &number, (int)role);
        }
        *value = number.value;
        return SCAPHE_OK;
    }
    if ((size_t)(reader->file->end - reader->at) < scalar_size(type)) {
        return cut_short(reader);
    }
    *value = load_scalar(reader->at, type, reader->header.big_endian);
    reader->at += scalar_size(type);
    return SCAPHE_OK;
}

static bool store_vertex(const ply_reader *reader, size_t index, const double *values) {
    const vertex_pool *pool = &reader->pool;
    for (int axis = 0; axis < 3; axis++) {
        pool->positions[3 * index + axis] = values[PLY_X + axis];
    }
    if (pool->normals) {
        store_normal(vec3d_load(values + PLY_NX), pool->normals + 3 * index);
    }
    for (int i = 0; pool->colours && i < 3; i++) {
        pool->colours[3 * index + i] = linear_from_srgb(values[PLY_RED + i] / reader->colour_scale);
    }
    if (pool->uvs) {
        store_flipped_uv(values + PLY_U, pool->uvs + 2 * index);
    }
    return is_coordinate(values[0]) && is_coordinate(values[1]) && is_coordinate(values[2]);
}

// Ends a face whose corners have just been pushed.
static scaphe_status add_face(ply_reader *reader, size_t size) {
    if (size < 3 || size > POLYGON_MAX_CORNERS) {
        return bad_record(reader, "a face must have 3 to %d corners, but this one has %zu",
                          POLYGON_MAX_CORNERS, size);
    }
    reader->face_count++;
    while (size > 3 && reader->face_sizes.count < reader->face_count) {
        uint32_t *slot = array_push(&reader->face_sizes, 1, sizeof *slot);
        if (!slot) {
            return no_memory(reader->file);
        }
        *slot = reader->face_sizes.count < reader->face_count ? 3 : (uint32_t)size;
    }
    return SCAPHE_OK;
}

static inline scaphe_status check_index(const ply_reader *reader, double value, uint32_t *index) {
    if (!(value >= 0 && value < (double)reader->pool.count) ||
        (*index = (uint32_t)value) != value) {
        return bad_record(reader, "there is no vertex with index %.12g; the file has %zu", value,
                          reader->pool.count);
    }
    return SCAPHE_OK;
}

static scaphe_status read_face(ply_reader *reader, scalar_type type, size_t length) {
    uint32_t *corners = array_push(&reader->corners, length, sizeof *corners);
    if (length && !corners) {
        return no_memory(reader->file);
    }
    for (size_t i = 0; i < length; i++) {
        double value = 0;
        RETURN_IF_FAILED(read_value(reader, type, PLY_INDICES, &value));
        RETURN_IF_FAILED(check_index(reader, value, &corners[i]));
    }
    return add_face(reader, length);
}

// An index of -1 starts a new strip.
static scaphe_status read_strips(ply_reader *reader, scalar_type type, size_t length) {
    uint32_t a = 0, b = 0, c = 0;
    for (size_t i = 0, run = 0; i < length; i++) {
        double value = 0;
        RETURN_IF_FAILED(read_value(reader, type, PLY_INDICES, &value));
        if (value == -1 || value == UINT32_MAX) {
            run = 0;
            continue;
        }
        a = b;
        b = c;
        RETURN_IF_FAILED(check_index(reader, value, &c));
        if (++run >= 3 && a != b && b != c && c != a) {
            uint32_t *corners = array_push(&reader->corners, 3, sizeof *corners);
            if (!corners) {
                return no_memory(reader->file);
            }
            memcpy(corners, (uint32_t[]){run % 2 ? a : b, run % 2 ? b : a, c}, sizeof(uint32_t[3]));
            reader->face_count++;
        }
    }
    return SCAPHE_OK;
}

static scaphe_status read_corner_uvs(ply_reader *reader, scalar_type type, size_t length,
                                     size_t first_corner) {
    if (!array_pad(&reader->corner_uvs, first_corner + length / 2, sizeof(float[2]))) {
        return no_memory(reader->file);
    }
    double uv[2];
    for (size_t i = 0; i < length; i++) {
        RETURN_IF_FAILED(read_value(reader, type, PLY_IGNORED, &uv[i % 2]));
        if (i % 2) {
            store_flipped_uv(uv, (float *)reader->corner_uvs.items + 2 * (first_corner + i / 2));
        }
    }
    return SCAPHE_OK;
}

static scaphe_status read_list(ply_reader *reader, ply_kind kind, const ply_property *property,
                               size_t first_corner) {
    double value = 0;
    RETURN_IF_FAILED(read_value(reader, property->length_type, PLY_INDICES, &value));
    if (value > (double)(reader->file->end - reader->at)) {
        return cut_short(reader);
    }
    size_t length = value >= 0 ? (size_t)value : 0;
    if ((double)length != value) {
        return bad_record(reader, "a list cannot have the length %g", value);
    }
    if (property->role == PLY_INDICES && kind >= PLY_FACES) {
        return (kind == PLY_FACES ? read_face : read_strips)(reader, property->type, length);
    }
    if (property->role == PLY_CORNER_UVS && kind == PLY_FACES && has_texture(&reader->material)) {
        return read_corner_uvs(reader, property->type, length, first_corner);
    }
    for (size_t i = 0; i < length; i++) {
        RETURN_IF_FAILED(read_value(reader, property->type, PLY_IGNORED, &value));
    }
    return SCAPHE_OK;
}

static scaphe_status read_record(ply_reader *reader, ply_kind kind) {
    double values[PLY_IGNORED + 1] = {0};
    size_t first_corner = reader->corners.count;
    reader->at = reader->header.is_text ? skip_space(reader->at) : reader->at;
    for (size_t i = 0; i < reader->element->properties.count; i++) {
        const ply_property *property = &properties_of(reader)[i];
        RETURN_IF_FAILED(property->is_list ? read_list(reader, kind, property, first_corner)
                                           : read_value(reader, property->type, property->role,
                                                        &values[property->role]));
    }
    if (reader->header.is_text && !is_line_end(*skip_blanks(reader->at))) {
        return expected(reader->file, reader->at, "no more values than the header lists");
    }
    if (kind == PLY_VERTICES && !store_vertex(reader, reader->record, values)) {
        return bad_record(reader, "a coordinate is not a finite number within 1e15 of zero");
    }
    return SCAPHE_OK;
}

// Binary records of one size are read side by side. If anything is amiss, read_record says what.

static bool read_vertex_range(void *user, size_t begin, size_t end) {
    const ply_reader *reader = user;
    const ply_property *properties = properties_of(reader);
    const char *at = reader->at + begin * reader->element->least_size;
    double values[PLY_IGNORED + 1] = {0};
    bool sound = true;
    for (size_t record = begin; record < end; record++) {
        for (size_t i = 0; i < reader->element->properties.count; i++) {
            values[properties[i].role] =
                load_scalar(at, properties[i].type, reader->header.big_endian);
            at += scalar_size(properties[i].type);
        }
        sound &= store_vertex(reader, record, values);
    }
    return sound;
}

static size_t triangle_record_size(const ply_reader *reader) {
    return reader->element->least_size + sizeof(uint32_t[3]);
}

static bool read_triangle_range(void *user, size_t begin, size_t end) {
    const ply_reader *reader = user;
    size_t stride = triangle_record_size(reader), count = reader->pool.count;
    uint32_t *corners = (uint32_t *)reader->corners.items + reader->corners.count;
    bool big_endian = reader->header.big_endian, sound = true;
    const char *at = reader->at + begin * stride;
    for (size_t record = begin; record < end; record++, at += stride) {
        sound &= *at == 3;
        for (size_t i = 0; i < 3; i++) {
            uint32_t index = load_uint32(at + 1 + 4 * i, big_endian);
            sound &= index < count;
            corners[3 * record + i] = index;
        }
    }
    return sound;
}

static bool read_in_bulk(ply_reader *reader, ply_kind kind) {
    const ply_element *element = reader->element;
    const ply_property *first = properties_of(reader);
    bool triangles = kind == PLY_FACES && element->list_count == 1 && first->role == PLY_INDICES &&
                     scalar_size(first->length_type) == 1 &&
                     (first->type == SCALAR_INT32 || first->type == SCALAR_UINT32);
    size_t stride = triangles ? triangle_record_size(reader) : element->least_size;
    if (reader->header.is_text || !(triangles || (kind == PLY_VERTICES && !element->list_count)) ||
        element->count * stride > (size_t)(reader->file->end - reader->at) ||
        !for_each_range(reader->load->options.tracer, element->count,
                        triangles ? read_triangle_range : read_vertex_range, reader)) {
        return false;
    }
    reader->at += element->count * stride;
    reader->corners.count += triangles ? 3 * element->count : 0;
    reader->face_count += triangles ? element->count : 0;
    return true;
}

static scaphe_status read_element(ply_reader *reader) {
    const ply_element *element = reader->element;
    ply_kind kind = element->kind;
    if (kind >= PLY_FACES && element->count && !element->has[PLY_INDICES]) {
        return bad_file(reader->file, "its faces have no list named 'vertex_indices'");
    }
    if (!element->properties.count || !element->count) {
        return SCAPHE_OK;
    }
    if (kind == PLY_FACES) {
        RETURN_IF_FAILED(check_limits(reader->load, 0, element->count));
        if (!array_reserve(&reader->corners, reader->corners.count + 3 * element->count,
                           sizeof(uint32_t))) {
            return no_memory(reader->file);
        }
    }
    if (!read_in_bulk(reader, kind)) {
        for (reader->record = 0; reader->record < element->count; reader->record++) {
            RETURN_IF_FAILED(read_record(reader, kind));
        }
    }
    return SCAPHE_OK;
}

// Text with one record on each line, and only triangles for faces, is read side by side too.
typedef struct text_job {
    const ply_reader *reader;
    size_t *first_lines; // of each piece
    digit_tally tally;
    atomic_bool failed;
} text_job;

static span body_of(const ply_reader *reader) {
    return (span){reader->header.body, reader->file->end};
}

static void count_piece_lines(void *user, size_t index, int worker) {
    (void)worker;
    const text_job *job = user;
    job->first_lines[index + 1] = count_lines(text_piece(body_of(job->reader), index));
}

static bool read_text_triangle(ply_reader *reader) {
    const char *at = skip_blanks(reader->at);
    bool sound = *at++ == '3';
    for (size_t i = 0; sound && i < 3; i++) {
        const char *digits = skip_blanks(at);
        uint64_t index = 0;
        sound = digits > at;
        at = read_digits(digits, &index);
        sound &= at > digits && at - digits < MOST_WHOLE_DIGITS && index < reader->pool.count;
        ((uint32_t *)reader->corners.items)[3 * reader->record + i] = (uint32_t)index;
    }
    reader->at = skip_blanks(at);
    return sound && is_line_end(*reader->at);
}

static void read_text_piece(void *user, size_t index, int worker) {
    (void)worker;
    text_job *job = user;
    ply_reader reader = *job->reader;
    input silent = *reader.file;
    silent.error = NULL;
    reader.file = &silent;
    const ply_element *elements = reader.header.elements.items;
    reader.at = text_piece(body_of(&reader), index).begin;
    for (size_t line = job->first_lines[index]; line < job->first_lines[index + 1]; line++) {
        bool is_face = line >= elements->count;
        reader.element = elements + is_face;
        reader.record = line - (is_face ? elements->count : 0);
        while (*reader.at == '\r' || *reader.at == '\n') {
            reader.at++;
        }
        if (job->failed || is_line_end(*skip_blanks(reader.at)) ||
            !(is_face ? read_text_triangle(&reader) : !read_record(&reader, PLY_VERTICES))) {
            job->failed = true;
            return;
        }
        reader.at = skip_blanks(reader.at);
    }
    if (!*reader.at && reader.at < silent.end) {
        job->failed = true;
    }
    if (!index) {
        job->tally = reader.tally;
    }
}

static bool read_text_in_bulk(ply_reader *reader) {
    const ply_element *elements = reader->header.elements.items, *faces = elements + 1;
    if (!reader->header.is_text || reader->header.elements.count != 2 ||
        elements->kind != PLY_VERTICES || faces->kind != PLY_FACES ||
        faces->properties.count != 1 || !faces->has[PLY_INDICES] ||
        faces->count > SCENE_MAX_TRIANGLES) {
        return false;
    }
    size_t count = piece_count(body_of(reader));
    text_job job = {reader, allocate_zeroed(count + 1, sizeof(size_t))};
    bool done =
        job.first_lines && array_reserve(&reader->corners, 3 * faces->count, sizeof(uint32_t));
    if (done) {
        for_each_index(reader->load->options.tracer, count, count_piece_lines, &job);
        for (size_t i = 0; i < count; i++) {
            job.first_lines[i + 1] += job.first_lines[i];
        }
        done = job.first_lines[count] == elements->count + faces->count;
    }
    if (done) {
        for_each_index(reader->load->options.tracer, count, read_text_piece, &job);
        done = !job.failed;
    }
    free(job.first_lines);
    if (done) {
        reader->tally = job.tally;
        reader->face_count = faces->count;
        reader->corners.count = 3 * faces->count;
    }
    return done;
}

scaphe_status read_ply_body(ply_reader *reader) {
    if (read_text_in_bulk(reader)) {
        return SCAPHE_OK;
    }
    reader->at = reader->header.body;
    for (size_t i = 0; i < reader->header.elements.count; i++) {
        reader->element = (const ply_element *)reader->header.elements.items + i;
        RETURN_IF_FAILED(read_element(reader));
    }
    span rest = trim((span){reader->at, reader->file->end});
    if (span_length(rest)) {
        return bad_line(reader->file, reader->header.is_text ? rest.begin : NULL,
                        "the file holds more than its header's counts say");
    }
    return SCAPHE_OK;
}
