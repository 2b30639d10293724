#include "scene/ply_header.h"

#include <stdlib.h>

static bool find_type(span name, scalar_type *type) {
    static const char *const names[][2] = {
        {"char", "int8"},     {"uchar", "uint8"},   {"short", "int16"},
        {"ushort", "uint16"}, {"int", "int32"},     {"uint", "uint32"},
        {"int64", "uint64"},  {"float", "float32"}, {"double", "float64"}};
    for (*type = SCALAR_INT8; *type <= SCALAR_FLOAT64; ++*type) {
        if (span_is(name, names[*type][0]) || span_is(name, names[*type][1])) {
            return true;
        }
    }
    return false;
}

static ply_role find_role(span name, bool is_list) {
    static const char *const names[PLY_ROLE_COUNT][3] = {
        {"x"},
        {"y"},
        {"z"},
        {"nx", "normal_x"},
        {"ny", "normal_y"},
        {"nz", "normal_z"},
        {"red", "r", "diffuse_red"},
        {"green", "g", "diffuse_green"},
        {"blue", "b", "diffuse_blue"},
        {"u", "s", "texture_u"},
        {"v", "t", "texture_v"},
        [PLY_INDICES] = {"vertex_indices", "vertex_index"},
        [PLY_CORNER_UVS] = {"texcoord"}};
    for (ply_role role = PLY_X; role < PLY_ROLE_COUNT; role++) {
        for (int i = 0; i < 3 && names[role][i]; i++) {
            if (is_list == (role > PLY_IGNORED) && span_is(name, names[role][i])) {
                return role;
            }
        }
    }
    return PLY_IGNORED;
}

static scaphe_status parse_property(const input *file, const char *text, ply_header *header) {
    if (!header->elements.count) {
        return bad_line(file, text, "a property comes before any element");
    }
    ply_element *element = (ply_element *)header->elements.items + header->elements.count - 1;
    ply_property *property = array_push(&element->properties, 1, sizeof *property);
    if (!property) {
        return no_memory(file);
    }
    span word = next_word(&text);
    *property = (ply_property){.is_list = span_is(word, "list")};
    if (property->is_list && !find_type(word = next_word(&text), &property->length_type)) {
        return expected(file, word.begin, "a type such as 'uchar'");
    }
    if (!find_type(word = property->is_list ? next_word(&text) : word, &property->type)) {
        return expected(file, word.begin, "a type such as 'float'");
    }
    property->role = find_role(next_word(&text), property->is_list);
    property->role = element->has[property->role] ? PLY_IGNORED : property->role;
    element->has[property->role] = true;
    element->list_count += property->is_list;
    element->least_size += scalar_size(property->is_list ? property->length_type : property->type);
    return SCAPHE_OK;
}

static scaphe_status parse_element(const input *file, const char *text, ply_header *header) {
    span name = next_word(&text), count = next_word(&text);
    uint64_t number = 0;
    if (!span_length(count) || span_length(count) > MOST_WHOLE_DIGITS ||
        read_digits(count.begin, &number) != count.end) {
        return expected(file, count.begin, "the element's count");
    }
    ply_element *element = array_push(&header->elements, 1, sizeof *element);
    if (!element) {
        return no_memory(file);
    }
    ply_kind kind = span_is(name, "vertex")      ? PLY_VERTICES
                    : span_is(name, "face")      ? PLY_FACES
                    : span_is(name, "tristrips") ? PLY_STRIPS
                                                 : PLY_OTHER;
    *element = (ply_element){name, kind, number};
    return SCAPHE_OK;
}

static scaphe_status parse_format(const input *file, const char *text, ply_header *header) {
    span format = next_word(&text);
    header->is_text = span_is(format, "ascii");
    header->big_endian = span_is(format, "binary_big_endian");
    return header->is_text || header->big_endian || span_is(format, "binary_little_endian")
               ? SCAPHE_OK
               : expected(file, format.begin, "ascii, binary_little_endian or binary_big_endian");
}

static scaphe_status check_counts(const input *file, const ply_header *header) {
    size_t left = (size_t)(file->end - header->body) + header->is_text;
    const ply_element *elements = header->elements.items;
    for (size_t i = 0; i < header->elements.count; i++) {
        size_t least = header->is_text ? 2 * elements[i].properties.count : elements[i].least_size;
        if (least && elements[i].count > left / least) {
            return bad_file(file, "the file is cut short: its header promises %zu of '%.*s'",
                            elements[i].count, SHOW_SPAN(elements[i].name));
        }
        left -= elements[i].count * least;
    }
    return SCAPHE_OK;
}

scaphe_status read_ply_header(const input *file, ply_header *header) {
    *header = (ply_header){0};
    const char *text = skip_space(file->begin);
    if (!span_is(next_word(&text), "ply")) {
        return bad_file(file, "this is not a PLY file: it does not start with 'ply'");
    }
    bool has_format = false;
    for (;; text = find_line_end(text)) {
        text = skip_space(text);
        span keyword = next_word(&text);
        if (!span_length(keyword)) {
            return expected(file, text, "'end_header'");
        }
        if (span_is(keyword, "end_header")) {
            break;
        }
        if (span_is(keyword, "format")) {
            has_format = true;
            RETURN_IF_FAILED(parse_format(file, text, header));
        } else if (span_is(keyword, "element")) {
            RETURN_IF_FAILED(parse_element(file, text, header));
        } else if (span_is(keyword, "property")) {
            RETURN_IF_FAILED(parse_property(file, text, header));
        } else if (span_is(keyword, "comment") && span_is(next_word(&text), "TextureFile")) {
            header->texture_name = trim((span){text, find_line_end(text)});
            header->texture_count++;
        }
    }
    if (!has_format) {
        return bad_file(file, "the header has no 'format' line");
    }
    text = skip_blanks(text);
    header->body = text + (text[0] == '\r' && text[1] == '\n' ? 2 : text < file->end);
    return check_counts(file, header);
}

void free_ply_header(ply_header *header) {
    for (size_t i = 0; i < header->elements.count; i++) {
        free(((ply_element *)header->elements.items)[i].properties.items);
    }
    free(header->elements.items);
}
