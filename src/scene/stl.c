// STL as text and binary. Either is checked, and then goes to Assimp in binary batches.
#include "scene/assimp.h"
#include "scene/binary.h"
#include "scene/bounds.h"
#include "scene/loader.h"
#include "scene/parallel.h"
#include "scene/vector.h"

#include <stdlib.h>

enum { HEADER_SIZE = 84, FACET_SIZE = 50, FIRST_CORNER = 12, TALLIED_VERTICES = 4096 };

typedef struct stl_reader {
    scene_mesh *mesh;
    const char *facets; // of a binary file; a text file's are in the mesh's positions
    vec3d origin;       // taken off while the positions are floats
} stl_reader;

static bool decode_facets(void *user, size_t begin, size_t end) {
    const stl_reader *reader = user;
    size_t count = end - begin;
    double *positions = reader->mesh->positions + 9 * begin;
    char *batch = calloc(1, HEADER_SIZE + count * FACET_SIZE);
    if (!batch) {
        return false;
    }
    memcpy(batch + HEADER_SIZE - sizeof(uint32_t), &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) { // facets' normals and colours are seldom sound, and go
        float corners[9];
        if (reader->facets) {
            memcpy(corners, reader->facets + (begin + i) * FACET_SIZE + FIRST_CORNER,
                   sizeof corners);
        }
        for (size_t c = 0; !reader->facets && c < 3; c++) {
            vec3d_store_floats(corners + 3 * c,
                               vec3d_sub(position_at(positions, 3 * i + c), reader->origin));
        }
        memcpy(batch + HEADER_SIZE + i * FACET_SIZE + FIRST_CORNER, corners, sizeof corners);
    }
    const struct aiScene *imported =
        assimp_import((span){batch, batch + HEADER_SIZE + count * FACET_SIZE}, "stl");
    free(batch);
    bool decoded =
        imported && imported->mNumMeshes && imported->mMeshes[0]->mNumVertices == 3 * count;
    for (size_t i = 0; decoded && i < 3 * count; i++) {
        struct aiVector3D vertex = imported->mMeshes[0]->mVertices[i];
        vec3d_store(positions + 3 * i,
                    vec3d_add((vec3d){vertex.x, vertex.y, vertex.z}, reader->origin));
        reader->mesh->indices[3 * begin + i] = (uint32_t)(3 * begin + i);
    }
    assimp_release(imported);
    return decoded;
}

// Zero, unless the mesh lies far from there for its size.
static vec3d local_origin(const scene_mesh *mesh) {
    scene_bounds box = empty_bounds();
    widen_by_mesh(&box, mesh);
    vec3d low = vec3d_load(box.low);
    return vec3d_length(low) > 2 * vec3d_length(vec3d_sub(vec3d_load(box.high), low)) ? low
                                                                                      : (vec3d){0};
}

// Takes over `positions`, which may be NULL if memory ran out.
static scaphe_status add_facets(loader *load, span name, size_t count, double *positions,
                                const char *facets) {
    scene_material material = scene_default_material();
    scene_mesh *mesh = positions ? append_mesh(load, name, &material) : NULL;
    if (!mesh) {
        free(positions);
        return no_memory(&load->file);
    }
    mesh->positions = positions;
    mesh->vertex_count = 3 * count;
    mesh->triangle_count = count;
    RETURN_IF_FAILED(assimp_start(&load->file));
    stl_reader reader = {mesh, facets, facets ? (vec3d){0} : local_origin(mesh)};
    return (mesh->indices = allocate(count, sizeof(uint32_t[3]))) &&
                   for_each_range(load->options.tracer, count, decode_facets, &reader)
               ? SCAPHE_OK
               : no_memory(&load->file);
}

static scaphe_status read_binary(loader *load, size_t count) {
    const input *file = &load->file;
    if (input_size(file) < HEADER_SIZE) {
        return bad_file(file, "the file is cut short, or is not STL");
    }
    size_t room = (input_size(file) - HEADER_SIZE) / FACET_SIZE;
    if (count != room) {
        return bad_file(file, "%s: its header promises %zu triangles, but it holds %zu",
                        count > room ? "the file is cut short, or is not STL"
                                     : "the count is wrong",
                        count, room);
    }
    RETURN_IF_FAILED(check_limits(load, 3 * count, count));
    const char *facets = file->begin + HEADER_SIZE;
    for (size_t i = 0; i < count; i++) {
        bool sound = true;
        for (size_t at = FIRST_CORNER; at + sizeof(float) <= FACET_SIZE; at += sizeof(float)) {
            sound &=
                is_coordinate(load_scalar(facets + i * FACET_SIZE + at, SCALAR_FLOAT32, false));
        }
        if (!sound) {
            return bad_file(
                file, "triangle %zu: a coordinate is not a finite number within 1e15 of zero", i);
        }
    }
    return count ? add_facets(load, (span){0}, count, allocate(count, sizeof(double[9])), facets)
                 : SCAPHE_OK;
}

typedef struct stl_text {
    const input *file;
    const char *at;
    array positions; // double[3]
    digit_tally tally;
} stl_text;

// `word` is in lower case; the file's may be in either.
static inline bool take_word(stl_text *text, const char *word) {
    const char *at = text->at = skip_space(text->at);
    for (; *word; at++, word++) {
        if ((*at | 0x20) != *word) {
            return false;
        }
    }
    text->at = ends_word(*at) ? at : text->at;
    return ends_word(*at);
}

static scaphe_status parse_vertex(stl_text *text) {
    double *position = array_push(&text->positions, 1, sizeof(double[3]));
    if (!position) {
        return no_memory(text->file);
    }
    for (int axis = 0; axis < 3; axis++) {
        decimal number;
        const char *start = text->at = skip_space(text->at);
        if (!next_decimal(&text->at, &number) || !is_coordinate(number.value)) {
            return expected(text->file, start, "a finite number within 1e15 of zero");
        }
        position[axis] = number.value;
        if (text->positions.count <= TALLIED_VERTICES) {
            tally_digits(&text->tally, &number, axis);
        }
    }
    return SCAPHE_OK;
}

static scaphe_status parse_facet(stl_text *text) {
    for (int words = 0; !take_word(text, "outer"); words++) { // skips the normal
        if (words == 4 || !span_length(next_word(&text->at))) {
            return expected(text->file, text->at, "'outer loop'");
        }
    }
    if (!take_word(text, "loop")) {
        return expected(text->file, text->at, "'loop'");
    }
    for (int corner = 0; corner < 3; corner++) {
        RETURN_IF_FAILED(take_word(text, "vertex") ? parse_vertex(text)
                                                   : expected(text->file, text->at, "'vertex'"));
    }
    if (!take_word(text, "endloop")) {
        return expected(text->file, text->at, "'endloop' after three vertices");
    }
    return take_word(text, "endfacet") ? SCAPHE_OK : expected(text->file, text->at, "'endfacet'");
}

static scaphe_status parse_solid(stl_text *text, span *name) {
    if (!take_word(text, "solid")) {
        return expected(text->file, text->at, "'solid'");
    }
    const char *line_end = find_line_end(text->at);
    *name = trim((span){text->at, line_end});
    text->at = line_end;
    if (take_word(text, "color")) {
        text->at = find_line_end(text->at);
    }
    while (take_word(text, "facet")) {
        RETURN_IF_FAILED(parse_facet(text));
    }
    if (!take_word(text, "endsolid") && !(take_word(text, "end") && take_word(text, "solid"))) {
        return expected(text->file, text->at, "'facet' or 'endsolid'");
    }
    text->at = skip_space(find_line_end(text->at));
    return SCAPHE_OK;
}

static scaphe_status read_solids(loader *load, stl_text *text) {
    for (size_t total = 0; text->at < load->file.end;) {
        span name = {0};
        RETURN_IF_FAILED(parse_solid(text, &name));
        size_t count = text->positions.count / 3;
        if (count && (load->options.split_objects || text->at >= load->file.end)) {
            total += count;
            RETURN_IF_FAILED(check_limits(load, 3 * total, total));
            name = load->options.split_objects ? name : (span){0};
            RETURN_IF_FAILED(add_facets(load, name, count, array_take(&text->positions), NULL));
        }
    }
    note_rounding(load, &text->tally);
    return SCAPHE_OK;
}

scaphe_status read_stl(loader *load) {
    input *file = &load->file;
    size_t size = input_size(file);
    size_t count = size >= HEADER_SIZE ? load_uint32(file->begin + HEADER_SIZE - 4, false) : 0;
    if (size == HEADER_SIZE + count * FACET_SIZE) { // even if it starts with "solid"
        return read_binary(load, count);
    }
    RETURN_IF_FAILED(input_decode_text(file));
    stl_text text = {file, file->begin};
    bool has_zeros = strnlen(file->begin, HEADER_SIZE) < min_size(HEADER_SIZE, input_size(file));
    if (has_zeros || !take_word(&text, "solid")) {
        return read_binary(load, count);
    }
    text.at = file->begin;
    scaphe_status status = read_solids(load, &text);
    free(text.positions.items);
    return status;
}
