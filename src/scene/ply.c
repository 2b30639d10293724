// PLY as text and in both byte orders, with faces or triangle strips.
#include "scene/assemble.h"
#include "scene/parallel.h"
#include "scene/ply_header.h"
#include "scene/polygon.h"
#include "scene/texture.h"
#include "scene/vector.h"

#include <stdlib.h>

enum { TALLIED_VERTICES = 4096 };

typedef struct ply_reader {
    loader *load;
    ply_header header;
    const ply_element *element; // the one being read
    const char *at;
    size_t record;
    scene_material material;
    vertex_pool pool;
    double colour_scale;
    digit_tally tally;

    array corners;    // uint32_t: the vertices of every face, one face after another
    array face_sizes; // uint32_t; stops short of the triangles at its end
    size_t face_count;
    array corner_uvs; // float[2] per corner; may stop short
} ply_reader;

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
        return bad_line(&reader->load->file, reader->at, "%s", cause);
    }
    return bad_file(&reader->load->file, "%.*s %zu: %s", SHOW_SPAN(reader->element->name),
                    reader->record, cause);
}

static scaphe_status cut_short(const ply_reader *reader) {
    return bad_file(&reader->load->file, "the file is cut short after %zu of %zu '%.*s'",
                    reader->record, reader->element->count, SHOW_SPAN(reader->element->name));
}

static scaphe_status read_odd_word(ply_reader *reader, ply_role role, double *value) {
    const char *rest = reader->at;
    span word = next_word(&rest);
    if (word.begin >= reader->load->file.end) {
        return cut_short(reader);
    }
    if (span_length(word) && role >= PLY_NX && role <= PLY_IGNORED) { // "nan", for instance
        reader->at = rest;
        *value = 0;
        return SCAPHE_OK;
    }
    return expected(&reader->load->file, reader->at, "a finite number");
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
    if ((size_t)(reader->load->file.end - reader->at) < scalar_size(type)) {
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
            return no_memory(&reader->load->file);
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
        return no_memory(&reader->load->file);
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
                return no_memory(&reader->load->file);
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
        return no_memory(&reader->load->file);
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

typedef enum element_kind { OTHER, VERTICES, FACES, STRIPS } element_kind;

static element_kind kind_of(const ply_element *element) {
    return span_is(element->name, "vertex")      ? VERTICES
           : span_is(element->name, "face")      ? FACES
           : span_is(element->name, "tristrips") ? STRIPS
                                                 : OTHER;
}

static scaphe_status read_list(ply_reader *reader, element_kind kind, const ply_property *property,
                               size_t first_corner) {
    double value = 0;
    RETURN_IF_FAILED(read_value(reader, property->length_type, PLY_INDICES, &value));
    if (value > (double)(reader->load->file.end - reader->at)) {
        return cut_short(reader);
    }
    size_t length = value >= 0 ? (size_t)value : 0;
    if ((double)length != value) {
        return bad_record(reader, "a list cannot have the length %g", value);
    }
    if (property->role == PLY_INDICES && kind >= FACES) {
        return (kind == FACES ? read_face : read_strips)(reader, property->type, length);
    }
    if (property->role == PLY_CORNER_UVS && kind == FACES && has_texture(&reader->material)) {
        return read_corner_uvs(reader, property->type, length, first_corner);
    }
    for (size_t i = 0; i < length; i++) {
        RETURN_IF_FAILED(read_value(reader, property->type, PLY_IGNORED, &value));
    }
    return SCAPHE_OK;
}

static scaphe_status read_record(ply_reader *reader, element_kind kind) {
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
        return expected(&reader->load->file, reader->at, "no more values than the header lists");
    }
    if (kind == VERTICES && !store_vertex(reader, reader->record, values)) {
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

static bool read_in_bulk(ply_reader *reader, element_kind kind) {
    const ply_element *element = reader->element;
    const ply_property *first = properties_of(reader);
    bool triangles = kind == FACES && element->list_count == 1 && first->role == PLY_INDICES &&
                     scalar_size(first->length_type) == 1 &&
                     (first->type == SCALAR_INT32 || first->type == SCALAR_UINT32);
    size_t stride = triangles ? triangle_record_size(reader) : element->least_size;
    if (reader->header.is_text || !(triangles || (kind == VERTICES && !element->list_count)) ||
        element->count * stride > (size_t)(reader->load->file.end - reader->at) ||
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
    element_kind kind = kind_of(element);
    if (kind >= FACES && element->count && !element->has[PLY_INDICES]) {
        return bad_file(&reader->load->file, "its faces have no list named 'vertex_indices'");
    }
    if (!element->properties.count || !element->count) {
        return SCAPHE_OK;
    }
    if (kind == FACES) {
        RETURN_IF_FAILED(check_limits(reader->load, 0, element->count));
        if (!array_reserve(&reader->corners, reader->corners.count + 3 * element->count,
                           sizeof(uint32_t))) {
            return no_memory(&reader->load->file);
        }
    }
    if (!read_in_bulk(reader, kind)) {
        for (reader->record = 0; reader->record < element->count; reader->record++) {
            RETURN_IF_FAILED(read_record(reader, kind));
        }
    }
    return SCAPHE_OK;
}

static bool has_roles(const ply_element *element, ply_role first, int count) {
    return !memchr(element->has + first, false, (size_t)count);
}

static scaphe_status prepare_pool(ply_reader *reader) {
    loader *load = reader->load;
    const ply_element *elements = reader->header.elements.items, *vertices = NULL;
    for (size_t i = 0; i < reader->header.elements.count; i++) {
        if (kind_of(&elements[i]) == VERTICES && vertices) {
            return bad_file(&load->file, "the header has two 'vertex' elements");
        }
        vertices = kind_of(&elements[i]) == VERTICES ? &elements[i] : vertices;
    }
    if (!vertices || !has_roles(vertices, PLY_X, 3)) {
        return bad_file(&load->file, "the header has no 'vertex' element with x, y and z");
    }
    RETURN_IF_FAILED(check_limits(load, vertices->count, 0));
    const ply_property *properties = vertices->properties.items;
    for (size_t i = 0; i < vertices->properties.count; i++) {
        scalar_type type = properties[i].type;
        if (properties[i].role == PLY_RED) {
            reader->colour_scale = type >= SCALAR_FLOAT32 ? 1 : type == SCALAR_UINT16 ? 65535 : 255;
        }
    }
    vertex_pool *pool = &reader->pool;
    bool shaded = !load->options.shadows_only;
    pool->count = vertices->count;
    if (!(pool->positions = allocate(pool->count, sizeof(double[3]))) ||
        (shaded && has_roles(vertices, PLY_NX, 3) &&
         !(pool->normals = allocate(pool->count, sizeof(float[3])))) ||
        (shaded && has_roles(vertices, PLY_RED, 3) &&
         !(pool->colours = allocate(pool->count, sizeof(float[3])))) ||
        (has_texture(&reader->material) && has_roles(vertices, PLY_U, 2) &&
         !(pool->uvs = allocate(pool->count, sizeof(float[2]))))) {
        return no_memory(&load->file);
    }
    return SCAPHE_OK;
}

static scaphe_status request_texture(ply_reader *reader) {
    loader *load = reader->load;
    if (!reader->header.texture_count || load->options.shadows_only) {
        return SCAPHE_OK;
    }
    if (reader->header.texture_count > 1) {
        warn(load, "its textures are left out, as there are several");
        return SCAPHE_OK;
    }
    return request_texture_file(load, load->file.path, reader->header.texture_name, TEXTURE_PLAIN,
                                &reader->material.colour_texture);
}

// Fills in those of the two arrays that are there: each triangle's vertices, and their corners.
static bool cut_faces(const ply_reader *reader, uint32_t *vertices, uint32_t *places) {
    const uint32_t *corners = reader->corners.items, *sizes = reader->face_sizes.items;
    triangulator scratch = {0};
    size_t face = 0;
    for (uint32_t first = 0, size; face < reader->face_count; face++, first += size) {
        size = face < reader->face_sizes.count ? sizes[face] : 3;
        const uint32_t *order =
            triangulate(&scratch, reader->pool.positions, corners + first, size);
        if (!order) {
            break;
        }
        for (size_t i = 0; i < 3 * (size_t)(size - 2); i++) {
            *vertices++ = corners[first + order[i]];
            if (places) {
                *places++ =
                    first + order[i] < reader->corner_uvs.count ? first + order[i] : NO_INDEX;
            }
        }
    }
    triangulator_free(&scratch);
    return face == reader->face_count;
}

static scaphe_status make_mesh(ply_reader *reader) {
    loader *load = reader->load;
    vertex_pool *pool = &reader->pool;
    size_t triangle_count = reader->corners.count - 2 * reader->face_count;
    RETURN_IF_FAILED(check_limits(load, pool->count, triangle_count));
    if (pool->colours || pool->uvs || reader->corner_uvs.count) {
        whiten(&reader->material);
    }
    scene_mesh *mesh = append_mesh(load, (span){0}, &reader->material);
    if (!mesh) {
        return no_memory(&load->file);
    }
    mesh->triangle_count = triangle_count;
    uint32_t *places = NULL;
    bool done = true;
    if (reader->face_sizes.count || reader->corner_uvs.count) {
        mesh->indices = allocate(triangle_count, sizeof(uint32_t[3]));
        places = reader->corner_uvs.count ? allocate(triangle_count, sizeof(uint32_t[3])) : NULL;
        done = mesh->indices && (places || !reader->corner_uvs.count) &&
               cut_faces(reader, mesh->indices, places);
    } else {
        mesh->indices = array_take(&reader->corners);
    }
    if (places) {
        free(pool->uvs);
        pool->uvs = array_take(&reader->corner_uvs);
    }
    corner_indices corners = {{mesh->indices, places || !pool->uvs ? places : mesh->indices,
                               pool->normals ? mesh->indices : NULL}};
    done = done && assemble_meshes(load->options.tracer, pool, &corners, mesh, 1);
    free(places);
    return done ? SCAPHE_OK : no_memory(&load->file);
}

static scaphe_status read_body(ply_reader *reader) {
    const input *file = &reader->load->file;
    RETURN_IF_FAILED(request_texture(reader));
    RETURN_IF_FAILED(prepare_pool(reader));
    reader->at = reader->header.body;
    for (size_t i = 0; i < reader->header.elements.count; i++) {
        reader->element = (const ply_element *)reader->header.elements.items + i;
        RETURN_IF_FAILED(read_element(reader));
    }
    span rest = trim((span){reader->at, file->end});
    if (span_length(rest)) {
        return bad_line(file, reader->header.is_text ? rest.begin : NULL,
                        "the file holds more than its header's counts say");
    }
    note_rounding(reader->load, &reader->tally);
    return reader->face_count ? make_mesh(reader) : SCAPHE_OK;
}

scaphe_status read_ply(loader *load) {
    RETURN_IF_FAILED(input_decode_text(&load->file));
    ply_reader reader = {.load = load, .material = scene_default_material()};
    scaphe_status status = read_ply_header(&load->file, &reader.header);
    status = status ? status : read_body(&reader);
    free_ply_header(&reader.header);
    free_pool(&reader.pool);
    free(reader.corners.items);
    free(reader.face_sizes.items);
    free(reader.corner_uvs.items);
    return status;
}
