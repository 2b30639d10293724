// The statements in one piece of an OBJ file, parsed with no knowledge of the other pieces.
#ifndef SCAPHE_SCENE_OBJ_PIECE_H
#define SCAPHE_SCENE_OBJ_PIECE_H

#include "scene/assemble.h"

// A corner's index is 0 if it is absent, and below OBJ_RELATIVE / 2 if it counts from 1 at the
// file's start. Otherwise it is OBJ_RELATIVE + a count from 0 at the piece's start, of either sign.
#define OBJ_RELATIVE 0x80000000U

// Faces that follow the same `usemtl`, `o` and `g`. A name with no `begin` is as it was before.
typedef struct obj_run {
    span material, object, group;
    size_t face_count, triangle_count;
    bool has[ATTRIBUTE_COUNT];
    size_t mesh, first_triangle; // where they go, once that is known
} obj_run;

// How far a piece's indices reach in one direction, and which of them reaches that far.
typedef struct obj_reach {
    int64_t count;
    const char *at;
} obj_reach;

typedef struct obj_piece {
    size_t counts[ATTRIBUTE_COUNT];
    array positions, colours, uvs, normals; // a vector per item; `colours` may stop short
    array corners[ATTRIBUTE_COUNT];         // uint32_t; all but POSITION may stop short
    array face_sizes;                       // uint32_t
    array runs;                             // obj_run
    array libraries;                        // span: what follows each `mtllib`
    obj_reach forwards[ATTRIBUTE_COUNT], backwards[ATTRIBUTE_COUNT];
    float brightest;
    bool has_surfaces;
    digit_tally tally;

    bool out_of_memory;
    const char *fault_at, *expectation; // of the first statement that is wrong

    size_t before[ATTRIBUTE_COUNT]; // the counts of the earlier pieces, once they are known
} obj_piece;

// A vertex that the file gives no colour has a `given` of 0.
typedef struct obj_colour {
    float rgb[3], given;
} obj_colour;

void parse_obj_piece(const input *file, span text, bool shadows_only, obj_piece *piece);
void free_obj_piece(obj_piece *piece);

// The rest of a line, without blanks around it or a comment after it.
span obj_name(const char *text);

#endif
