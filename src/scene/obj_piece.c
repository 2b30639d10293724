#include "scene/obj_piece.h"

#include "scene/polygon.h"
#include "scene/vector.h"

#include <stdlib.h>

// A sample of each piece's vertices shows how the file prints numbers.
enum { TALLIED_VERTICES = 256, MOST_VERTEX_NUMBERS = 7 };

// Each statement's parser returns where it stopped, or NULL after one of these.
static const char *fault(obj_piece *piece, const char *at, const char *expectation) {
    piece->fault_at = at;
    piece->expectation = expectation;
    return NULL;
}

static const char *exhausted(obj_piece *piece) {
    piece->out_of_memory = true;
    return NULL;
}

// Skips blanks, and the line end after a backslash.
static inline const char *skip_gap(const char *text) {
    for (text = skip_blanks(text); *text == '\\';) {
        const char *end = skip_blanks(text + 1);
        if (*end != '\r' && *end != '\n') {
            break;
        }
        text = skip_blanks(end + 1 + (end[0] == '\r' && end[1] == '\n'));
    }
    return text;
}

static inline bool ends_statement(char character) {
    return is_line_end(character) || character == '#';
}

static inline bool ends_value(char character) {
    return ends_word(character) || character == '#' || character == '\\';
}

span obj_name(const char *text) {
    span name = trim((span){text, find_line_end(text)});
    for (const char *at = name.begin; at < name.end; at++) {
        // "Material #25" is a name that 3ds Max gives.
        if (*at == '#' && at > name.begin && is_blank(at[-1]) && !is_digit(at[1])) {
            return trim((span){name.begin, at});
        }
    }
    return name;
}

static const char *store_colour(obj_piece *piece, const char *text, const decimal rgb[3]) {
    if (!array_pad(&piece->colours, piece->counts[POSITION], sizeof(obj_colour))) {
        return exhausted(piece);
    }
    obj_colour *colour = (obj_colour *)piece->colours.items + piece->counts[POSITION] - 1;
    colour->given = 1;
    for (int i = 0; i < 3; i++) {
        colour->rgb[i] = (float)min_double(max_double(rgb[i].value, 0), 255);
        piece->brightest = (float)max_double(piece->brightest, colour->rgb[i]);
    }
    return text;
}

static const char *parse_position(obj_piece *piece, const char *text, bool shadows_only) {
    double *position = array_push(&piece->positions, 1, sizeof(double[3]));
    if (!position) {
        return exhausted(piece);
    }
    decimal numbers[MOST_VERTEX_NUMBERS];
    int count = 0;
    for (text = skip_gap(text); count < 3 || !ends_statement(*text); count++) {
        if (count == MOST_VERTEX_NUMBERS) {
            return fault(piece, text, "the end of the vertex");
        }
        const char *end = read_decimal(text, &numbers[count]);
        if (!end || !ends_value(*end) || (*end == '#' && end[-1] == '.')) { // as in 1.#INF
            return fault(piece, text, "a finite number");
        }
        if (!is_coordinate(numbers[count].value)) {
            return fault(piece, text, "a number within 1e15 of zero");
        }
        text = skip_gap(end);
    }
    if (count == 5) {
        return fault(piece, text, "three coordinates and then a weight or a whole colour");
    }
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = numbers[axis].value;
        if (piece->counts[POSITION] < TALLIED_VERTICES) {
            tally_digits(&piece->tally, &numbers[axis], axis);
        }
    }
    piece->counts[POSITION]++;
    return count >= 6 && !shadows_only ? store_colour(piece, text, numbers + 3) : text;
}

// Exporters write nan or -1.#IND for the normals and texture coordinates of degenerate faces.
static bool is_not_a_number(const char *text) {
    text += *text == '-';
    return !strncasecmp(text, "nan", 3) || !strncasecmp(text, "inf", 3) || !strncmp(text, "1.#", 3);
}

static const char *parse_vector(obj_piece *piece, const char *text, int least, double vector[3]) {
    text = skip_gap(text);
    for (int i = 0; i < 3 && (i < least || !ends_statement(*text)); i++) {
        decimal number;
        const char *end = read_decimal(text, &number);
        if (!end || !ends_word(*end)) {
            if (is_not_a_number(text)) {
                return find_line_end(text);
            }
            if (!end || !ends_value(*end)) {
                return fault(piece, text, "a number");
            }
        }
        vector[i] = number.value;
        text = skip_gap(end);
    }
    return ends_statement(*text) ? text : fault(piece, text, "the end of the line");
}

static const char *parse_uv(obj_piece *piece, const char *text) {
    float *uv = array_push(&piece->uvs, 1, sizeof(float[2]));
    if (!uv) {
        return exhausted(piece);
    }
    double vector[3] = {0};
    text = parse_vector(piece, text, 1, vector);
    store_flipped_uv(vector, uv);
    piece->counts[UV]++;
    return text;
}

static const char *parse_normal(obj_piece *piece, const char *text, bool shadows_only) {
    piece->counts[NORMAL]++;
    if (shadows_only) {
        return find_line_end(text);
    }
    float *normal = array_push(&piece->normals, 1, sizeof(float[3]));
    if (!normal) {
        return exhausted(piece);
    }
    double vector[3] = {0};
    text = parse_vector(piece, text, 3, vector);
    store_normal(vec3d_load(vector), normal);
    return text;
}

static inline const char *parse_index(obj_piece *piece, const char *text, attribute kind,
                                      uint32_t *index) {
    const char *digits = text + (*text == '-' || *text == '+');
    uint64_t number = 0;
    const char *end = read_digits(digits, &number);
    if (number - 1 >= SCENE_MAX_VERTICES || end - digits > MOST_WHOLE_DIGITS) {
        return fault(piece, text,
                     number ? "an index within the file" : "an index, which counts from 1");
    }
    obj_reach *reach = &piece->forwards[kind];
    int64_t count = (int64_t)number;
    *index = (uint32_t)number;
    if (*text == '-') {
        reach = &piece->backwards[kind];
        count -= (int64_t)piece->counts[kind];
        *index = OBJ_RELATIVE - (uint32_t)count;
    }
    if (count > reach->count) {
        *reach = (obj_reach){count, text};
    }
    return end;
}

// The indices after a slash.
static inline const char *parse_attribute(obj_piece *piece, obj_run *run, const char *text,
                                          attribute kind) {
    if (*text == '/' || ends_value(*text)) {
        return text;
    }
    array *indices = &piece->corners[kind];
    size_t earlier = piece->corners[POSITION].count - 1;
    bool in_step = indices->count == earlier || array_pad(indices, earlier, sizeof(uint32_t));
    uint32_t *index = in_step ? array_push(indices, 1, sizeof *index) : NULL;
    run->has[kind] = true;
    return index ? parse_index(piece, text, kind, index) : exhausted(piece);
}

static const char *parse_face(obj_piece *piece, const char *text) {
    obj_run *run = (obj_run *)piece->runs.items + piece->runs.count - 1;
    uint32_t count = 0;
    for (text = skip_gap(text); !ends_statement(*text); count++) {
        const char *corner = text;
        uint32_t *index = array_push(&piece->corners[POSITION], 1, sizeof *index);
        text = index ? parse_index(piece, text, POSITION, index) : exhausted(piece);
        if (text && *text == '/') {
            text = parse_attribute(piece, run, text + 1, UV);
            if (text && *text == '/') {
                text = parse_attribute(piece, run, text + 1, NORMAL);
            }
        }
        if (!text) {
            return NULL;
        }
        if (!ends_value(*text)) {
            return fault(piece, corner, "a corner such as 1, 1/2 or 1/2/3");
        }
        if (count == POLYGON_MAX_CORNERS) {
            return fault(piece, corner, "the end of a face after at most 100000 corners");
        }
        text = skip_gap(text);
    }
    if (count < 3) {
        return fault(piece, text, "a face's third corner");
    }
    uint32_t *size = array_push(&piece->face_sizes, 1, sizeof *size);
    if (!size) {
        return exhausted(piece);
    }
    *size = count;
    run->face_count++;
    run->triangle_count += count - 2;
    return text;
}

// The run that the next face will join, which has none yet.
static obj_run *open_run(obj_piece *piece) {
    obj_run *runs = piece->runs.items;
    if (!piece->runs.count || runs[piece->runs.count - 1].face_count) {
        if (!array_pad(&piece->runs, piece->runs.count + 1, sizeof(obj_run))) {
            return NULL;
        }
    }
    return (obj_run *)piece->runs.items + piece->runs.count - 1;
}

static const char *parse_rare_statement(obj_piece *piece, span keyword) {
    const char *text = skip_gap(keyword.end);
    bool material = span_is(keyword, "usemtl"), object = span_is(keyword, "o");
    if (material || object || span_is(keyword, "g")) {
        obj_run *run = open_run(piece);
        if (!run) {
            return exhausted(piece);
        }
        *(material ? &run->material : object ? &run->object : &run->group) = obj_name(text);
    } else if (span_is(keyword, "mtllib")) {
        span *library = array_push(&piece->libraries, 1, sizeof *library);
        if (!library) {
            return exhausted(piece);
        }
        *library = obj_name(text);
    } else if (span_is(keyword, "surf")) {
        piece->has_surfaces = true;
    }
    return find_line_end(text);
}

// A stray line could be a vertex or the rest of a face, which must not vanish silently.
static const char *parse_stray_line(const input *file, obj_piece *piece, const char *text) {
    if (!strncmp(text, "\xEF\xBB\xBF", 3)) { // where files were joined
        return text + 3;
    }
    const char *before = text;
    while (before > file->begin && ends_word(before[-1])) {
        before--;
    }
    bool continues = is_continued(file->begin, before);
    if (*text && (continues || strchr("#$;/!%\x1A", *text))) {
        return find_line_end(text);
    }
    return fault(piece, text, "a statement such as 'v' or 'f'");
}

static const char *parse_statement(const input *file, obj_piece *piece, const char *text,
                                   bool shadows_only) {
    span keyword = {text, text};
    while ((unsigned char)((*keyword.end | 0x20) - 'a') < 26 || *keyword.end == '_') {
        keyword.end++;
    }
    size_t length = span_length(keyword);
    int first = text[0] | 0x20, second = text[1] | 0x20;
    if (length == 1 && first == 'v') {
        return parse_position(piece, keyword.end, shadows_only);
    }
    if ((length == 1 || (length == 2 && second == 'o')) && first == 'f') {
        return parse_face(piece, keyword.end);
    }
    if (length == 2 && first == 'v' && second == 't') {
        return parse_uv(piece, keyword.end);
    }
    if (length == 2 && first == 'v' && second == 'n') {
        return parse_normal(piece, keyword.end, shadows_only);
    }
    return length ? parse_rare_statement(piece, keyword) : parse_stray_line(file, piece, text);
}

void parse_obj_piece(const input *file, span text, bool shadows_only, obj_piece *piece) {
    const char *at = open_run(piece) ? text.begin : exhausted(piece);
    while (at) {
        while (at < text.end && (is_blank(*at) || (*at >= '\n' && *at <= '\r'))) {
            at++;
        }
        if (at >= text.end) {
            return;
        }
        at = *at == '#' ? find_line_end(at) : parse_statement(file, piece, at, shadows_only);
    }
}

void free_obj_piece(obj_piece *piece) {
    array *lists[] = {&piece->positions,         &piece->colours,     &piece->uvs,
                      &piece->normals,           &piece->face_sizes,  &piece->runs,
                      &piece->corners[POSITION], &piece->corners[UV], &piece->corners[NORMAL],
                      &piece->libraries};
    for (size_t i = 0; i < sizeof lists / sizeof(array *); i++) {
        free(array_take(lists[i]));
    }
}
