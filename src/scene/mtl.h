// The materials of an OBJ file.
#ifndef SCAPHE_SCENE_MTL_H
#define SCAPHE_SCENE_MTL_H

#include "scene/loader.h"

// Start with zeros.
typedef struct material_library {
    array files;     // input, each owning its path; the materials' names lie in them
    array materials; // private
    bool incomplete; // a file is missing, and the user has been told
} material_library;

// `names` is what follows `mtllib`: one name, which may have spaces, or several.
scaphe_status read_mtllib(loader *load, span names, material_library *library);

// Adds the materials in text whose file stays open as long as the library is used.
scaphe_status parse_mtl(input *file, material_library *library);

// Call this between reading and finding.
void sort_materials(material_library *library);

typedef struct obj_material {
    scene_material material;
    double uv_scale[2], uv_offset[2]; // as the file counts v: from the last row
} obj_material;

// Asks for the material's textures if `textured`. An unknown name gets the default material.
scaphe_status find_material(loader *load, const material_library *library, span name, bool textured,
                            obj_material *found);
void free_library(material_library *library);

#endif
