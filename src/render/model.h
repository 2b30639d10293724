// Meshes as floats about a local origin, in main memory and on the GPU. The picture and its shadows
// are made from these same numbers.
#ifndef SCAPHE_RENDER_MODEL_H
#define SCAPHE_RENDER_MODEL_H

#include "render/textures.h"
#include "scene/vector.h"

// Also the shaders' attribute locations, up to the placements, which take three.
typedef enum mesh_buffer {
    BUFFER_POSITIONS,
    BUFFER_NORMALS,
    BUFFER_UVS,
    BUFFER_COLOURS,
    BUFFER_PLACEMENTS,
    BUFFER_INDICES,
    BUFFER_COUNT,
} mesh_buffer;

typedef struct drawn_mesh {
    scene_mesh source; // borrows its arrays
    vec3d shift;       // what was subtracted from its positions
    float *positions;
    scaphe_placement *placements;
    vec3d low, high; // of `positions`
    bool casts, hidden;
    bool outline; // a cartoon's black shell
    bool solid;   // known to be, as solids.h means it
    GLuint vertex_array, buffers[BUFFER_COUNT];
} drawn_mesh;

typedef struct model {
    drawn_mesh *meshes;
    size_t mesh_count;
    vec3d origin;
} model;

// Zero along each axis, unless the box lies far from zero for its size.
vec3d local_origin(vec3d low, vec3d high);

// Makes room for `capacity` meshes.
scaphe_status model_create(model *shapes, size_t capacity, vec3d origin, scaphe_error *error);
void model_free(model *shapes);

scaphe_status model_add(model *shapes, const scene_mesh *source, scaphe_error *error);

// Reads again what animation changes in the mesh's source.
scaphe_status model_refresh(model *shapes, drawn_mesh *mesh, scaphe_error *error);

// With the current program.
void draw_mesh(const drawn_mesh *mesh);

// From the images of the three axes, and of zero.
static inline scaphe_placement placement_of(vec3d x, vec3d y, vec3d z, vec3d at) {
    return (scaphe_placement){
        {{x.x, y.x, z.x, at.x}, {x.y, y.y, z.y, at.y}, {x.z, y.z, z.z, at.z}}};
}

// 0 to 2 for the image of an axis, and 3 for that of zero.
static inline vec3d placement_column(const scaphe_placement *placement, int column) {
    return (vec3d){placement->m[0][column], placement->m[1][column], placement->m[2][column]};
}

#endif
