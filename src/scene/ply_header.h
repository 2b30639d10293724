// What the header of a PLY file promises.
#ifndef SCAPHE_SCENE_PLY_HEADER_H
#define SCAPHE_SCENE_PLY_HEADER_H

#include "scene/array.h"
#include "scene/binary.h"
#include "scene/text.h"

typedef enum ply_role {
    PLY_X,
    PLY_NX = PLY_X + 3,
    PLY_RED = PLY_NX + 3,
    PLY_U = PLY_RED + 3,
    PLY_IGNORED = PLY_U + 2, // the last that is one number
    PLY_INDICES,
    PLY_CORNER_UVS,
    PLY_ROLE_COUNT,
} ply_role;

typedef struct ply_property {
    ply_role role;
    scalar_type type, length_type;
    bool is_list;
} ply_property;

typedef enum ply_kind { PLY_OTHER, PLY_VERTICES, PLY_FACES, PLY_STRIPS } ply_kind;

typedef struct ply_element {
    span name;
    ply_kind kind;
    size_t count;
    array properties;
    bool has[PLY_ROLE_COUNT];
    size_t list_count;
    size_t least_size; // of a binary record, when its lists are empty
} ply_element;

typedef struct ply_header {
    bool is_text, big_endian;
    array elements;
    span texture_name;
    size_t texture_count;
    const char *body;
} ply_header;

// Also checks that the file is long enough for the counts. Free the header after a failure too.
scaphe_status read_ply_header(const input *file, ply_header *header);
void free_ply_header(ply_header *header);

#endif
