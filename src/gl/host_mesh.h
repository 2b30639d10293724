// Checking and reading the host's buffers. `number` names the mesh in messages.
#ifndef SCAPHE_GL_HOST_MESH_H
#define SCAPHE_GL_HOST_MESH_H

#include "gl/module.h"

// In one batch: few enough for a buffer texture to hold two texels for each vertex, or one for each
// corner.
static inline size_t gl_max_vertices(const scaphe_gl *gl) {
    return gl->max_buffer_texels / 2;
}

static inline size_t gl_max_triangles(const scaphe_gl *gl) {
    return gl->max_buffer_texels / 3;
}

// Checks the description, and replaces its zeros with the defaults.
bool gl_resolve_mesh(scaphe_gl *gl, scaphe_gl_mesh *mesh, size_t number);

// Whether the vertex buffer exists and is long enough.
bool gl_check_vertices(scaphe_gl *gl, const scaphe_gl_mesh *mesh, size_t number);

// Each returns an array to free, or NULL after gl_fail.
float *gl_read_positions(scaphe_gl *gl, const scaphe_gl_mesh *mesh, size_t number); // x y z 0
float *gl_read_uvs(scaphe_gl *gl, const scaphe_gl_mesh *mesh, size_t number);
uint32_t *gl_read_indices(scaphe_gl *gl, const scaphe_gl_mesh *mesh, size_t number,
                          uint32_t first_vertex);

#endif
