// The records of a PLY file, read into lists of vertices and faces.
#ifndef SCAPHE_SCENE_PLY_BODY_H
#define SCAPHE_SCENE_PLY_BODY_H

#include "scene/assemble.h"
#include "scene/ply_header.h"

typedef struct ply_reader {
    loader *load;
    const input *file;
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

// The pool must have room for the vertices.
scaphe_status read_ply_body(ply_reader *reader);

#endif
