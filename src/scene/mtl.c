#include "scene/mtl.h"

#include "scene/obj_piece.h"
#include "scene/texture.h"
#include "scene/vector.h"

#include <stdlib.h>

typedef struct mtl_entry {
    span name;
    size_t order;
    const char *path; // of its file
    obj_material look;
    span colour_map, alpha_map;
    double dissolve, transparency, illumination; // `dissolve` is negative if it is not given
} mtl_entry;

static obj_material default_look(void) {
    return (obj_material){scene_default_material(), {1, 1}};
}

static span unquote(span text) {
    bool quoted = span_length(text) >= 2 && *text.begin == '"' && text.end[-1] == '"';
    return quoted ? (span){text.begin + 1, text.end - 1} : text;
}

// Reads options such as `-s 2 2 1` and `-clamp on`, and returns the file's name after them.
static span parse_map(const char *text, obj_material *look) {
    for (text = skip_blanks(text); *text == '-'; text = skip_blanks(text)) {
        const char *rest = text;
        span option = next_word(&rest), value = next_word(&rest);
        if (!span_length(value)) {
            break; // the file's name starts with a dash
        }
        if (span_is(option, "-clamp") && span_is(value, "on")) {
            look->material.wrap_u = look->material.wrap_v = SCAPHE_WRAP_CLAMP;
        }
        double *pair = span_is(option, "-s")   ? look->uv_scale
                       : span_is(option, "-o") ? look->uv_offset
                                               : NULL;
        text = rest;
        rest = option.end;
        decimal number;
        for (int i = 0; i < 3 && next_decimal(&rest, &number) && !is_line_end(*skip_blanks(rest));
             i++) {
            text = rest;
            if (pair && i < 2) {
                pair[i] = number.value;
            }
        }
    }
    return unquote(obj_name(text));
}

// One number stands for all three. Spectra and other rare forms leave the colour as it is.
static void parse_colour(const char *text, float scale, float colour[3]) {
    decimal number;
    for (int first = 0; first < 3 && next_decimal(&text, &number); first++) {
        for (int channel = first; channel < 3; channel++) {
            colour[channel] = scale * unit_share(number.value);
        }
    }
}

static scaphe_status parse_value(const input *file, const char *text, double *value) {
    const char *rest = text;
    text = span_is(next_word(&rest), "-halo") ? rest : text;
    decimal number;
    const char *end = read_decimal(skip_blanks(text), &number);
    if (!end || !(ends_word(*end) || *end == '#')) {
        return expected(file, text, "a number");
    }
    *value = max_double(number.value, 0);
    return SCAPHE_OK;
}

static scaphe_status parse_property(const input *file, span keyword, mtl_entry *entry) {
    scene_material *material = &entry->look.material;
    const char *text = keyword.end;
    decimal number;
    if (span_is(keyword, "Kd")) {
        parse_colour(text, 1, material->base_colour);
    } else if (span_is(keyword, "Ks")) { // exporters write 0.5 for the usual 4%
        parse_colour(text, 0.08F, material->specular);
    } else if (span_is(keyword, "Ke")) {
        parse_colour(text, 1, material->emission);
    } else if (span_is(keyword, "Ns") && next_decimal(&text, &number)) {
        material->roughness = unit_share(pow(2 / (max_double(number.value, 0) + 2), 0.25));
    } else if (span_is(keyword, "Pr") && next_decimal(&text, &number)) {
        material->roughness = unit_share(number.value);
    } else if (span_is(keyword, "illum") && next_decimal(&text, &number)) {
        entry->illumination = number.value;
    } else if (span_is(keyword, "d")) {
        return parse_value(file, text, &entry->dissolve);
    } else if (span_is(keyword, "Tr")) {
        return parse_value(file, text, &entry->transparency);
    } else if (span_is(keyword, "map_Kd")) {
        entry->colour_map = parse_map(text, &entry->look);
    } else if (span_is(keyword, "map_d")) {
        entry->alpha_map = parse_map(text, &entry->look);
    }
    return SCAPHE_OK;
}

scaphe_status parse_mtl(input *file, material_library *library) {
    RETURN_IF_FAILED(input_decode_text(file));
    mtl_entry *entry = NULL;
    for (const char *at = skip_space(file->begin); at < file->end;
         at = skip_space(find_line_end(at))) {
        if (!*at) {
            return expected(file, at, "a statement such as 'newmtl'");
        }
        span keyword = next_word(&at);
        if (span_is(keyword, "newmtl")) {
            if (!(entry = array_push(&library->materials, 1, sizeof *entry))) {
                return no_memory(file);
            }
            *entry = (mtl_entry){obj_name(at), library->materials.count, file->path, default_look(),
                                 .dissolve = -1};
        } else if (entry) {
            RETURN_IF_FAILED(parse_property(file, keyword, entry));
        }
    }
    return SCAPHE_OK;
}

static scaphe_status read_file(loader *load, span name, material_library *library, bool *found) {
    char *path = find_neighbour(load->file.path, unquote(name));
    *found = path;
    for (size_t i = 0; path && i < library->files.count; i++) {
        if (!strcmp(((const input *)library->files.items)[i].path, path)) {
            free(path);
            path = NULL;
        }
    }
    if (!path) {
        return SCAPHE_OK;
    }
    input *file = array_push(&library->files, 1, sizeof *file);
    if (!file) {
        free(path);
        return no_memory(&load->file);
    }
    scaphe_error cause;
    scaphe_status status = input_open(file, path, &cause);
    status = status ? status : parse_mtl(file, library);
    file->error = NULL;
    if (status) {
        input_report(&load->file, status, NULL, "%s", cause.message);
    }
    return status;
}

scaphe_status read_mtllib(loader *load, span names, material_library *library) {
    bool whole, any = false;
    RETURN_IF_FAILED(read_file(load, names, library, &whole));
    span missing = {0};
    for (const char *at = names.begin; !whole && at < names.end; at = skip_space(at)) {
        span name = next_word(&at);
        bool found;
        RETURN_IF_FAILED(read_file(load, name, library, &found));
        missing = found ? missing : name;
        any |= found;
    }
    if (missing.begin) {
        warn(load, "the material file '%.*s' is missing or empty",
             SHOW_SPAN(any ? missing : names));
        library->incomplete = true;
    }
    return SCAPHE_OK;
}

static int compare_names(const void *a, const void *b) {
    return span_compare(((const mtl_entry *)a)->name, ((const mtl_entry *)b)->name);
}

static int compare_entries(const void *a, const void *b) {
    int order = compare_names(a, b);
    return order ? order : ((const mtl_entry *)a)->order < ((const mtl_entry *)b)->order ? -1 : 1;
}

void sort_materials(material_library *library) {
    mtl_entry *entries = library->materials.items;
    if (!entries) {
        return;
    }
    qsort(entries, library->materials.count, sizeof *entries, compare_entries);
    size_t kept = 1; // the first of each name
    for (size_t i = 1; i < library->materials.count; i++) {
        if (compare_names(&entries[kept - 1], &entries[i])) {
            entries[kept++] = entries[i];
        }
    }
    library->materials.count = kept;
}

static scaphe_status request_map(loader *load, const mtl_entry *entry, span name, texture_use use,
                                 const scene_texture **texture) {
    if (!span_length(name)) {
        return SCAPHE_OK;
    }
    return request_texture_file(load, entry->path, name, use, texture);
}

static scaphe_status request_maps(loader *load, const mtl_entry *entry, scene_material *material) {
    // A picture that gives the colour too can cut holes only with its alpha.
    texture_use use =
        span_compare(entry->alpha_map, entry->colour_map) ? TEXTURE_MASK : TEXTURE_PLAIN;
    RETURN_IF_FAILED(request_map(load, entry, entry->alpha_map, use, &material->cutout_texture));
    if (!load->options.shadows_only) {
        RETURN_IF_FAILED(
            request_map(load, entry, entry->colour_map, TEXTURE_PLAIN, &material->colour_texture));
    }
    if (material->colour_texture) { // exporters write Kd as a stand-in for the texture, even 0
        whiten(material);
    }
    return SCAPHE_OK;
}

scaphe_status find_material(loader *load, const material_library *library, span name, bool textured,
                            obj_material *found) {
    const mtl_entry *entry = library->materials.items;
    if (entry) {
        entry = bsearch(&(mtl_entry){.name = name}, entry, library->materials.count, sizeof *entry,
                        compare_names);
    }
    if (!entry) {
        if (span_length(name) && library->files.count && !library->incomplete) {
            warn(load, "the material '%.*s' is not defined", SHOW_SPAN(name));
        }
        *found = default_look();
        return SCAPHE_OK;
    }
    *found = entry->look;
    scene_material *material = &found->material;
    // MeshLab and photogrammetry tools write "Tr 1" for solid surfaces.
    double opacity = entry->dissolve >= 0       ? entry->dissolve
                     : entry->transparency >= 1 ? 1
                                                : 1 - entry->transparency;
    double model = entry->illumination;
    bool glass_model = model == 4 || model == 6 || model == 7 || model == 9;
    // Beside a map_d, exporters write any d.
    material->glass =
        !span_length(entry->alpha_map) && (opacity <= 0.5 || (glass_model && opacity < 1));
    material->opacity = material->glass ? unit_share(opacity) : 1;
    return textured ? request_maps(load, entry, material) : SCAPHE_OK;
}

void free_library(material_library *library) {
    input *files = library->files.items;
    for (size_t i = 0; i < library->files.count; i++) {
        input_close(&files[i]);
        free((void *)files[i].path);
    }
    free(files);
    free(library->materials.items);
}
