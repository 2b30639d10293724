// Wavefront OBJ. Pieces of the text are parsed side by side, and then joined into meshes.
#include "scene/mtl.h"
#include "scene/obj_piece.h"
#include "scene/parallel.h"
#include "scene/polygon.h"
#include "scene/vector.h"

#include <stdlib.h>

typedef struct obj_reader {
    loader *load;
    obj_piece *pieces;
    size_t piece_count;
    size_t counts[ATTRIBUTE_COUNT];
    float colour_scale; // 0 if no vertex has a colour
    vertex_pool pool;
    material_library library;
    array runs;    // obj_run *: those with faces, in order of their mesh
    array corners; // corner_indices, one per mesh
    array looks;   // obj_material, one per mesh
} obj_reader;

static void parse_piece(void *user, size_t index, int worker) {
    (void)worker;
    obj_reader *reader = user;
    const input *file = &reader->load->file;
    obj_piece piece = {0}; // on the stack, so that no cache line is shared
    parse_obj_piece(file, text_piece((span){file->begin, file->end}, index),
                    reader->load->options.shadows_only, &piece);
    reader->pieces[index] = piece;
}

static scaphe_status check_pieces(const obj_reader *reader) {
    const input *file = &reader->load->file;
    for (const obj_piece *piece = reader->pieces; piece < reader->pieces + reader->piece_count;
         piece++) {
        if (piece->out_of_memory) {
            return no_memory(file);
        }
        if (piece->fault_at) {
            return expected(file, piece->fault_at, piece->expectation);
        }
    }
    return SCAPHE_OK;
}

static scaphe_status check_indices(const obj_reader *reader, const obj_piece *piece) {
    static const char *const names[] = {"vertex", "texture coordinate", "normal"};
    for (attribute kind = 0; kind < ATTRIBUTE_COUNT; kind++) {
        obj_reach forwards = piece->forwards[kind], backwards = piece->backwards[kind];
        if (forwards.count > (int64_t)reader->counts[kind]) {
            return bad_line(&reader->load->file, forwards.at,
                            "there is no %s with index %lld; the file has %zu", names[kind],
                            (long long)forwards.count, reader->counts[kind]);
        }
        if (backwards.count > (int64_t)piece->before[kind]) {
            return bad_line(&reader->load->file, backwards.at,
                            "index %lld reaches back past the first %s",
                            strtoll(backwards.at, NULL, 10), names[kind]);
        }
    }
    return SCAPHE_OK;
}

static scaphe_status sum_pieces(obj_reader *reader) {
    digit_tally tally = {0};
    size_t triangle_count = 0;
    for (size_t i = 0; i < reader->piece_count; i++) {
        obj_piece *piece = &reader->pieces[i];
        for (attribute kind = 0; kind < ATTRIBUTE_COUNT; kind++) {
            piece->before[kind] = reader->counts[kind];
            reader->counts[kind] += piece->counts[kind];
        }
        triangle_count += piece->corners[POSITION].count - 2 * piece->face_sizes.count;
        if (piece->colours.count && reader->colour_scale < 255) {
            reader->colour_scale = piece->brightest >= 2 ? 255 : 1;
        }
        if (piece->has_surfaces) {
            return bad_file(&reader->load->file,
                            "free-form surfaces are not read; export them as polygons");
        }
        tally_merge(&tally, &piece->tally);
    }
    note_rounding(reader->load, &tally);
    for (size_t i = 0; i < reader->piece_count; i++) {
        RETURN_IF_FAILED(check_indices(reader, &reader->pieces[i]));
    }
    return check_limits(reader->load, reader->counts[POSITION], triangle_count);
}

static void move_items(array *from, void *to, size_t offset, size_t item_size) {
    if (from->count) {
        memcpy((char *)to + offset * item_size, from->items, from->count * item_size);
    }
    free(array_take(from));
}

static void pool_piece(void *user, size_t index, int worker) {
    (void)worker;
    obj_reader *reader = user;
    obj_piece *piece = &reader->pieces[index];
    vertex_pool *pool = &reader->pool;
    move_items(&piece->positions, pool->positions, piece->before[POSITION], sizeof(double[3]));
    move_items(&piece->uvs, pool->uvs, piece->before[UV], sizeof(float[2]));
    move_items(&piece->normals, pool->normals, piece->before[NORMAL], sizeof(float[3]));
    const obj_colour *colours = piece->colours.items;
    for (size_t i = 0; pool->colours && i < piece->counts[POSITION]; i++) {
        bool given = i < piece->colours.count && colours[i].given;
        for (int channel = 0; channel < 3; channel++) {
            pool->colours[3 * (piece->before[POSITION] + i) + channel] =
                given ? linear_from_srgb(colours[i].rgb[channel] / reader->colour_scale) : 1;
        }
    }
}

static scaphe_status fill_pool(obj_reader *reader) {
    vertex_pool *pool = &reader->pool;
    size_t normal_count = reader->load->options.shadows_only ? 0 : reader->counts[NORMAL];
    pool->count = reader->counts[POSITION];
    if (!(pool->positions = allocate(pool->count, sizeof(double[3]))) ||
        !(pool->uvs = allocate(reader->counts[UV], sizeof(float[2]))) ||
        !(pool->normals = allocate(normal_count, sizeof(float[3]))) ||
        (reader->colour_scale && !(pool->colours = allocate(pool->count, sizeof(float[3]))))) {
        return no_memory(&reader->load->file);
    }
    for_each_index(reader->load->options.tracer, reader->piece_count, pool_piece, reader);
    return SCAPHE_OK;
}

static scaphe_status read_libraries(obj_reader *reader) {
    for (size_t i = 0; i < reader->piece_count; i++) {
        const array *names = &reader->pieces[i].libraries;
        for (size_t n = 0; n < names->count; n++) {
            RETURN_IF_FAILED(
                read_mtllib(reader->load, ((span *)names->items)[n], &reader->library));
        }
    }
    sort_materials(&reader->library);
    return SCAPHE_OK;
}

static int compare_names(const obj_run *a, const obj_run *b) {
    int order = span_compare(a->object, b->object);
    return order ? order : span_compare(a->material, b->material);
}

// Until the meshes are made, `first_triangle` is a run's place in the file.
static int compare_runs(const void *a, const void *b) {
    const obj_run *first = *(obj_run *const *)a, *second = *(obj_run *const *)b;
    int order = first->mesh != second->mesh ? (first->mesh < second->mesh ? -1 : 1)
                                            : compare_names(first, second);
    return order ? order : first->first_triangle < second->first_triangle ? -1 : 1;
}

// Gives each run its full names, and lists those that have faces.
static scaphe_status list_runs(obj_reader *reader) {
    span material = {0}, object = {0}, group = {0};
    for (size_t i = 0; i < reader->piece_count; i++) {
        obj_run *runs = reader->pieces[i].runs.items;
        for (obj_run *run = runs; run < runs + reader->pieces[i].runs.count; run++) {
            material = run->material.begin ? run->material : material;
            object = run->object.begin ? run->object : object;
            group = run->group.begin ? run->group : group;
            if (!run->face_count) {
                continue;
            }
            run->material = material;
            run->object = object;
            run->group = group;
            run->first_triangle = reader->runs.count;
            obj_run **slot = array_push(&reader->runs, 1, sizeof(obj_run *));
            if (!slot) {
                return no_memory(&reader->load->file);
            }
            *slot = run;
        }
    }
    return SCAPHE_OK;
}

// Groups name the faces that no object holds, and the parts of a file's only object.
static void name_runs(obj_run **runs, size_t count, bool split_objects) {
    bool several_objects = false, several_groups = false;
    for (size_t i = 1; split_objects && i < count; i++) {
        several_objects |= span_compare(runs[i]->object, runs[0]->object) != 0;
        several_groups |= span_compare(runs[i]->group, runs[0]->group) != 0;
    }
    for (size_t i = 0; i < count; i++) {
        bool by_group = !span_length(runs[i]->object) ||
                        (several_groups && !several_objects && span_length(runs[i]->group));
        runs[i]->object = !split_objects ? (span){0} : by_group ? runs[i]->group : runs[i]->object;
    }
}

// Brings runs of the same names together, in the order in which the names first appear.
static void group_runs(obj_run **runs, size_t count) {
    qsort((void *)runs, count, sizeof(obj_run *), compare_runs);
    for (size_t i = 0; i < count; i++) {
        bool same = i && !compare_names(runs[i - 1], runs[i]);
        runs[i]->mesh = same ? runs[i - 1]->mesh : runs[i]->first_triangle;
    }
    qsort((void *)runs, count, sizeof(obj_run *), compare_runs);
}

static scaphe_status add_mesh(obj_reader *reader, obj_run **runs, size_t count) {
    loader *load = reader->load;
    bool has[ATTRIBUTE_COUNT] = {true};
    size_t triangle_count = 0;
    for (size_t i = 0; i < count; i++) {
        runs[i]->mesh = reader->corners.count;
        runs[i]->first_triangle = triangle_count;
        triangle_count += runs[i]->triangle_count;
        has[UV] |= runs[i]->has[UV];
        has[NORMAL] |= runs[i]->has[NORMAL] && !load->options.shadows_only;
    }
    obj_material *look = array_push(&reader->looks, 1, sizeof *look);
    if (!look) {
        return no_memory(&load->file);
    }
    RETURN_IF_FAILED(find_material(load, &reader->library, runs[0]->material, has[UV], look));
    has[UV] &= has_texture(&look->material);
    if (reader->pool.colours) {
        whiten(&look->material);
    }
    scene_mesh *mesh = append_mesh(load, runs[0]->object, &look->material);
    if (!mesh || !array_pad(&reader->corners, reader->corners.count + 1, sizeof(corner_indices))) {
        return no_memory(&load->file);
    }
    corner_indices *corners = (corner_indices *)reader->corners.items + runs[0]->mesh;
    mesh->triangle_count = triangle_count;
    for (attribute kind = 0; kind < ATTRIBUTE_COUNT; kind++) {
        if (has[kind] && !(corners->of[kind] = allocate(triangle_count, sizeof(uint32_t[3])))) {
            return no_memory(&load->file);
        }
        mesh->indices = corners->of[POSITION];
    }
    return SCAPHE_OK;
}

static scaphe_status add_meshes(obj_reader *reader) {
    obj_run **runs = reader->runs.items;
    name_runs(runs, reader->runs.count, reader->load->options.split_objects);
    group_runs(runs, reader->runs.count);
    for (size_t first = 0, end = 0; first < reader->runs.count; first = end) {
        while (end < reader->runs.count && runs[end]->mesh == runs[first]->mesh) {
            end++;
        }
        RETURN_IF_FAILED(add_mesh(reader, runs + first, end - first));
    }
    return SCAPHE_OK;
}

// Makes the indices count from 0 at the file's start. An absent one becomes NO_INDEX.
static void resolve_indices(array *corners, size_t before) {
    uint32_t *indices = corners->items, shift = (uint32_t)before - OBJ_RELATIVE;
    for (size_t i = 0, count = corners->count; i < count; i++) {
        indices[i] += indices[i] < OBJ_RELATIVE / 2 ? NO_INDEX : shift;
    }
}

typedef struct face_cursor {
    size_t face, corner;
    triangulator scratch;
} face_cursor;

static bool cut_run(const obj_reader *reader, const obj_piece *piece, const obj_run *run,
                    face_cursor *at) {
    const corner_indices *to = (const corner_indices *)reader->corners.items + run->mesh;
    const uint32_t *sizes = piece->face_sizes.items, *vertices = piece->corners[POSITION].items;
    size_t written = 3 * run->first_triangle;
    bool only_triangles = run->triangle_count == run->face_count;
    for (size_t end = at->face + run->face_count; at->face < end;) {
        size_t size = only_triangles ? 3 * run->face_count : sizes[at->face];
        size_t length = only_triangles ? size : 3 * (size - 2);
        const uint32_t *order = NULL;
        if (!only_triangles && !(order = triangulate(&at->scratch, reader->pool.positions,
                                                     vertices + at->corner, (uint32_t)size))) {
            return false;
        }
        for (attribute kind = 0; kind < ATTRIBUTE_COUNT; kind++) {
            const array *from = &piece->corners[kind];
            for (size_t i = 0; to->of[kind] && i < length; i++) {
                size_t corner = at->corner + (order ? order[i] : i);
                to->of[kind][written + i] =
                    corner < from->count ? ((const uint32_t *)from->items)[corner] : NO_INDEX;
            }
        }
        written += length;
        at->corner += size;
        at->face = only_triangles ? end : at->face + 1;
    }
    return true;
}

static void cut_piece(void *user, size_t index, int worker) {
    (void)worker;
    obj_reader *reader = user;
    obj_piece *piece = &reader->pieces[index];
    for (attribute kind = 0; kind < ATTRIBUTE_COUNT; kind++) {
        resolve_indices(&piece->corners[kind], piece->before[kind]);
    }
    face_cursor cursor = {0};
    const obj_run *runs = piece->runs.items;
    for (size_t i = 0; i < piece->runs.count && !piece->out_of_memory; i++) {
        piece->out_of_memory = runs[i].face_count && !cut_run(reader, piece, &runs[i], &cursor);
    }
    triangulator_free(&cursor.scratch);
    free_obj_piece(piece);
}

static void lay_texture(const obj_material *look, scene_mesh *mesh) {
    for (size_t v = 0; mesh->uvs && v < mesh->vertex_count; v++) {
        float *uv = mesh->uvs + 2 * v;
        store_flipped_uv((double[]){uv[0] * look->uv_scale[0] + look->uv_offset[0],
                                    (1.0 - uv[1]) * look->uv_scale[1] + look->uv_offset[1]},
                         uv);
    }
}

static scaphe_status read_pieces(obj_reader *reader) {
    loader *load = reader->load;
    for_each_index(load->options.tracer, reader->piece_count, parse_piece, reader);
    RETURN_IF_FAILED(check_pieces(reader));
    RETURN_IF_FAILED(sum_pieces(reader));
    RETURN_IF_FAILED(list_runs(reader));
    if (!reader->runs.count) {
        return SCAPHE_OK;
    }
    RETURN_IF_FAILED(read_libraries(reader));
    RETURN_IF_FAILED(fill_pool(reader));
    RETURN_IF_FAILED(add_meshes(reader));
    for_each_index(load->options.tracer, reader->piece_count, cut_piece, reader);
    RETURN_IF_FAILED(check_pieces(reader));
    scene_mesh *meshes = load->scene->meshes + load->first_mesh;
    if (!assemble_meshes(load->options.tracer, &reader->pool, reader->corners.items, meshes,
                         reader->corners.count)) {
        return no_memory(&load->file);
    }
    for (size_t i = 0; i < reader->looks.count; i++) {
        lay_texture((const obj_material *)reader->looks.items + i, &meshes[i]);
    }
    return SCAPHE_OK;
}

scaphe_status read_obj(loader *load) {
    RETURN_IF_FAILED(input_decode_text(&load->file));
    obj_reader reader = {load,
                         .piece_count = piece_count((span){load->file.begin, load->file.end})};
    reader.pieces = allocate_zeroed(reader.piece_count, sizeof *reader.pieces);
    if (!reader.pieces) {
        return no_memory(&load->file);
    }
    scaphe_status status = read_pieces(&reader);
    for (size_t i = 0; i < reader.piece_count; i++) {
        free_obj_piece(&reader.pieces[i]);
    }
    corner_indices *corners = reader.corners.items;
    for (size_t i = 0; i < reader.corners.count; i++) {
        free(corners[i].of[UV]);
        free(corners[i].of[NORMAL]);
    }
    free(corners);
    free(reader.pieces);
    free(reader.runs.items);
    free(reader.looks.items);
    free_pool(&reader.pool);
    free_library(&reader.library);
    return status;
}
