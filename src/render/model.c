#include "render/model.h"

#include "scene/bounds.h"

#include <stdlib.h>

static double local_coordinate(double low, double high, double size) {
    double centre = (low + high) / 2;
    return fabs(centre) > size ? centre : 0;
}

vec3d local_origin(vec3d low, vec3d high) {
    double size = vec3d_length(vec3d_sub(high, low));
    return (vec3d){local_coordinate(low.x, high.x, size), local_coordinate(low.y, high.y, size),
                   local_coordinate(low.z, high.z, size)};
}

static scaphe_status no_room(scaphe_error *error) {
    return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory for the scene's meshes");
}

scaphe_status model_create(model *shapes, size_t capacity, vec3d origin, scaphe_error *error) {
    *shapes = (model){calloc(capacity + 1, sizeof(drawn_mesh)), 0, origin};
    return shapes->meshes ? SCAPHE_OK : no_room(error);
}

void model_free(model *shapes) {
    for (size_t i = 0; i < shapes->mesh_count; i++) {
        drawn_mesh *mesh = &shapes->meshes[i];
        glDeleteVertexArrays(1, &mesh->vertex_array);
        glDeleteBuffers(BUFFER_COUNT, mesh->buffers);
        free(mesh->positions);
        free(mesh->placements);
    }
    free(shapes->meshes);
    *shapes = (model){0};
}

static void fill_buffer(drawn_mesh *mesh, mesh_buffer which, GLenum target, const void *data,
                        size_t size) {
    if (!mesh->buffers[which]) {
        glGenBuffers(1, &mesh->buffers[which]);
    }
    glBindBuffer(target, mesh->buffers[which]);
    glBufferData(target, (GLsizeiptr)size, data,
                 mesh->source.animated ? GL_DYNAMIC_DRAW : GL_STATIC_DRAW);
}

static void send_attribute(drawn_mesh *mesh, mesh_buffer which, const float *values, int width) {
    if (values) {
        fill_buffer(mesh, which, GL_ARRAY_BUFFER, values,
                    mesh->source.vertex_count * width * sizeof *values);
        glVertexAttribPointer(which, width, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArray(which);
    }
}

static void send_vertices(const model *shapes, drawn_mesh *mesh) {
    const scene_mesh *source = &mesh->source;
    scene_bounds bounds = empty_bounds();
    widen_by_mesh(&bounds, &(scene_mesh){.vertex_count = source->vertex_count,
                                         .positions = source->positions});
    mesh->low = vec3d_load(bounds.low);
    mesh->high = vec3d_load(bounds.high);
    mesh->shift = source->placements ? local_origin(mesh->low, mesh->high) : shapes->origin;
    mesh->low = vec3d_sub(mesh->low, mesh->shift);
    mesh->high = vec3d_sub(mesh->high, mesh->shift);
    for (size_t i = 0; i < 3 * source->vertex_count; i += 3) {
        vec3d_store_floats(mesh->positions + i,
                           vec3d_sub(vec3d_load(source->positions + i), mesh->shift));
    }
    send_attribute(mesh, BUFFER_POSITIONS, mesh->positions, 3);
    send_attribute(mesh, BUFFER_NORMALS, source->normals, 3);
}

// GL rounds the doubles to floats as it reads them.
static void send_placements(const model *shapes, drawn_mesh *mesh) {
    for (size_t i = 0; i < mesh->source.placement_count; i++) {
        const scaphe_placement *given = &mesh->source.placements[i];
        mesh->placements[i] = placement_of(
            placement_column(given, 0), placement_column(given, 1), placement_column(given, 2),
            vec3d_sub(place_point(given, mesh->shift), shapes->origin));
    }
    fill_buffer(mesh, BUFFER_PLACEMENTS, GL_ARRAY_BUFFER, mesh->placements,
                mesh->source.placement_count * sizeof(scaphe_placement));
    glBindVertexBuffer(BUFFER_PLACEMENTS, mesh->buffers[BUFFER_PLACEMENTS], 0,
                       sizeof(scaphe_placement));
    glVertexBindingDivisor(BUFFER_PLACEMENTS, 1);
    for (GLuint row = 0; row < 3; row++) {
        glVertexAttribFormat(BUFFER_PLACEMENTS + row, 4, GL_DOUBLE, GL_FALSE,
                             row * sizeof mesh->placements->m[0]);
        glVertexAttribBinding(BUFFER_PLACEMENTS + row, BUFFER_PLACEMENTS);
        glEnableVertexAttribArray(BUFFER_PLACEMENTS + row);
    }
}

scaphe_status model_add(model *shapes, const scene_mesh *source, scaphe_error *error) {
    drawn_mesh *mesh = &shapes->meshes[shapes->mesh_count++];
    mesh->source = *source;
    mesh->casts = !source->material.glass;
    mesh->positions = malloc(source->vertex_count * 3 * sizeof(float));
    if (source->placements) {
        mesh->placements = calloc(source->placement_count + 1, sizeof(scaphe_placement));
    }
    if (!mesh->positions || (source->placements && !mesh->placements)) {
        return no_room(error);
    }
    glGenVertexArrays(1, &mesh->vertex_array);
    glBindVertexArray(mesh->vertex_array);
    fill_buffer(mesh, BUFFER_INDICES, GL_ELEMENT_ARRAY_BUFFER, source->indices,
                source->triangle_count * 3 * sizeof(uint32_t));
    send_vertices(shapes, mesh);
    send_attribute(mesh, BUFFER_UVS, source->uvs, 2);
    send_attribute(mesh, BUFFER_COLOURS, source->colours, 3);
    if (source->placements) {
        send_placements(shapes, mesh);
    }
    return check_gl("loading a mesh", error);
}

scaphe_status model_refresh(model *shapes, drawn_mesh *mesh, scaphe_error *error) {
    glBindVertexArray(mesh->vertex_array);
    if (mesh->placements) {
        send_placements(shapes, mesh);
    } else {
        send_vertices(shapes, mesh);
    }
    return check_gl("moving a mesh", error);
}

void draw_mesh(const drawn_mesh *mesh) {
    glBindVertexArray(mesh->vertex_array);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)(3 * mesh->source.triangle_count),
                            GL_UNSIGNED_INT, NULL,
                            mesh->placements ? (GLsizei)mesh->source.placement_count : 1);
}
