#include "gl/host_mesh.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_STRIDE = 1 << 16 };

static size_t index_size(const scaphe_gl_mesh *mesh) {
    return mesh->indices.type == SCAPHE_GL_UINT16 ? 2 : 4;
}

static size_t span(const scaphe_gl_points *points, size_t count, size_t width) {
    return count ? (count - 1) * points->stride + width * sizeof(float) : 0;
}

// Leaves the buffer bound to GL_COPY_READ_BUFFER.
static bool check_range(scaphe_gl *gl, GLuint buffer, size_t offset, size_t size, size_t number,
                        const char *what) {
    if (size == 0) {
        return true;
    }
    if (!gl->IsBuffer(buffer)) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT, "mesh %zu: there is no buffer %u for its %s",
                       number, buffer, what);
    }
    GLint64 held = 0;
    gl->BindBuffer(GL_COPY_READ_BUFFER, buffer);
    gl->GetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &held);
    return (offset <= (size_t)held && size <= (size_t)held - offset) ||
           gl_fail(gl, SCAPHE_BAD_ARGUMENT,
                   "mesh %zu: its %s take %zu bytes from offset %zu, but the buffer holds %zu",
                   number, what, size, offset, (size_t)held);
}

static bool resolve_points(scaphe_gl *gl, scaphe_gl_points *points, size_t count, size_t width,
                           size_t number, const char *what) {
    points->stride = points->stride ? points->stride : width * sizeof(float);
    if (points->offset % 4 != 0 || points->stride % 4 != 0 || points->stride > MAX_STRIDE) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT,
                       "mesh %zu: the offset and stride of its %s must be multiples of 4, and the "
                       "stride at most %d",
                       number, what, MAX_STRIDE);
    }
    return check_range(gl, points->buffer, points->offset, span(points, count, width), number,
                       what);
}

static bool resolve_cutout(scaphe_gl *gl, scaphe_gl_mesh *mesh, size_t number) {
    scaphe_gl_cutout *cutout = &mesh->cutout;
    if (!cutout->texture) {
        *cutout = (scaphe_gl_cutout){0};
        return true;
    }
    if (!gl->IsTexture(cutout->texture)) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT, "mesh %zu: there is no texture %u for its cut-out",
                       number, cutout->texture);
    }
    if (!(cutout->cutoff >= 0) || (unsigned)cutout->wrap_u > SCAPHE_WRAP_MIRROR ||
        (unsigned)cutout->wrap_v > SCAPHE_WRAP_MIRROR) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT, "mesh %zu: its cutoff or wrap is out of range",
                       number);
    }
    cutout->cutoff = cutout->cutoff > 0 ? cutout->cutoff : 0.5f;
    return resolve_points(gl, &cutout->uvs, mesh->vertex_count, 2, number, "texture coordinates");
}

bool gl_resolve_mesh(scaphe_gl *gl, scaphe_gl_mesh *mesh, size_t number) {
    if (mesh->vertex_count > gl_max_vertices(gl) || mesh->triangle_count > gl_max_triangles(gl)) {
        return gl_fail(
            gl, SCAPHE_UNSUPPORTED,
            "mesh %zu: this driver holds at most %zu vertices and %zu triangles in a mesh", number,
            gl_max_vertices(gl), gl_max_triangles(gl));
    }
    if (!mesh->placements && mesh->placement_count > 0) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT, "mesh %zu: its placements are NULL", number);
    }
    if ((unsigned)mesh->indices.type > SCAPHE_GL_UINT16) {
        return gl_fail(gl, SCAPHE_BAD_ARGUMENT, "mesh %zu: its index type is unknown", number);
    }
    if (!resolve_points(gl, &mesh->vertices, mesh->vertex_count, 3, number, "vertices")) {
        return false;
    }
    size_t end = mesh->vertices.offset + span(&mesh->vertices, mesh->vertex_count, 3);
    if (mesh->moving && end / 4 > gl->max_buffer_texels) {
        return gl_fail(gl, SCAPHE_UNSUPPORTED,
                       "mesh %zu: this driver reads moving vertices only from the first %zu bytes "
                       "of a buffer",
                       number, 4 * gl->max_buffer_texels);
    }
    return resolve_cutout(gl, mesh, number);
}

bool gl_check_vertices(scaphe_gl *gl, const scaphe_gl_mesh *mesh, size_t number) {
    return check_range(gl, mesh->vertices.buffer, mesh->vertices.offset,
                       span(&mesh->vertices, mesh->vertex_count, 3), number, "vertices");
}

static void *read_range(scaphe_gl *gl, GLuint buffer, size_t offset, size_t size, size_t number,
                        const char *what) {
    void *data =
        check_range(gl, buffer, offset, size, number, what) ? gl_allocate(gl, size, 1) : NULL;
    if (data && size > 0) {
        gl->GetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
    }
    return data;
}

static float *read_points(scaphe_gl *gl, const scaphe_gl_points *points, size_t count, size_t width,
                          size_t padded_width, size_t number, const char *what) {
    float *source =
        read_range(gl, points->buffer, points->offset, span(points, count, width), number, what);
    float *packed = source ? gl_allocate(gl, count, padded_width * sizeof(float)) : NULL;
    for (size_t i = 0; packed && i < count; i++) {
        bool good = true;
        for (size_t axis = 0; axis < width; axis++) {
            float value = source[i * (points->stride / 4) + axis];
            packed[i * padded_width + axis] = value;
            good &= fabsf(value) <= (float)SCAPHE_MAX_COORDINATE;
        }
        if (!good) {
            (void)gl_fail(gl, SCAPHE_BAD_ARGUMENT,
                          "mesh %zu: number %zu of its %s is not finite, or too large", number, i,
                          what);
            free(packed);
            packed = NULL;
        }
    }
    free(source);
    return packed;
}

float *gl_read_positions(scaphe_gl *gl, const scaphe_gl_mesh *mesh, size_t number) {
    return read_points(gl, &mesh->vertices, mesh->vertex_count, 3, 4, number, "vertices");
}

float *gl_read_uvs(scaphe_gl *gl, const scaphe_gl_mesh *mesh, size_t number) {
    return read_points(gl, &mesh->cutout.uvs, mesh->vertex_count, 2, 2, number,
                       "texture coordinates");
}

uint32_t *gl_read_indices(scaphe_gl *gl, const scaphe_gl_mesh *mesh, size_t number,
                          uint32_t first_vertex) {
    size_t count = 3 * mesh->triangle_count, size = mesh->indices.buffer ? index_size(mesh) : 0;
    void *source =
        read_range(gl, mesh->indices.buffer, mesh->indices.offset, count * size, number, "indices");
    uint32_t *indices = source ? gl_allocate(gl, count, sizeof *indices) : NULL;
    for (size_t i = 0; indices && i < count; i++) {
        uint32_t index = size == 4   ? ((const uint32_t *)source)[i]
                         : size == 2 ? ((const uint16_t *)source)[i]
                                     : (uint32_t)i;
        indices[i] = first_vertex + index;
        if (index >= mesh->vertex_count) {
            (void)gl_fail(gl, SCAPHE_BAD_ARGUMENT, "mesh %zu, triangle %zu: there is no vertex %u",
                          number, i / 3, index);
            free(indices);
            indices = NULL;
        }
    }
    free(source);
    return indices;
}
