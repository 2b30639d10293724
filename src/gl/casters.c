#include "gl/casters.h"

#include "gl/host_mesh.h"
#include "gl/host_state.h"

#include "gather.comp.h"

#include <math.h>
#include <stdlib.h>

// One of the host's meshes, and where in a batch it went.
typedef struct scene_member {
    scaphe_gl_mesh mesh; // without its placements
    caster_batch *batch;
    size_t first_vertex, first_triangle;
} scene_member;

static const caster_box empty_box = {{INFINITY, INFINITY, INFINITY},
                                     {-INFINITY, -INFINITY, -INFINITY}};

static void widen_box(caster_box *box, const float low[3], const float high[3]) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = low[axis] < box->low[axis] ? low[axis] : box->low[axis];
        box->high[axis] = high[axis] > box->high[axis] ? high[axis] : box->high[axis];
    }
}

static bool can_join(const scaphe_gl *gl, const caster_batch *batch, const scaphe_gl_mesh *mesh) {
    const scaphe_gl_cutout *a = &batch->cutout, *b = &mesh->cutout;
    return !batch->placed && batch->moving == mesh->moving && a->texture == b->texture &&
           a->cutoff == b->cutoff && a->wrap_u == b->wrap_u && a->wrap_v == b->wrap_v &&
           batch->vertex_count + mesh->vertex_count <= gl_max_vertices(gl) &&
           batch->triangle_count + mesh->triangle_count <= gl_max_triangles(gl);
}

static void join_batch(scaphe_gl_scene *scene, scene_member *member) {
    const scaphe_gl_mesh *mesh = &member->mesh;
    caster_batch *end = scene->batches + scene->batch_count;
    caster_batch *batch = mesh->placements ? end : scene->batches;
    while (batch < end && !can_join(scene->gl, batch, mesh)) {
        batch++;
    }
    if (batch == end) {
        scene->batch_count++;
        *batch = (caster_batch){.copy_count = 1,
                                .placed = mesh->placements != NULL,
                                .moving = mesh->moving,
                                .cutout = mesh->cutout,
                                .own_box = empty_box};
    }
    member->batch = batch;
    member->first_vertex = batch->vertex_count;
    member->first_triangle = batch->triangle_count;
    batch->vertex_count += mesh->vertex_count;
    batch->triangle_count += mesh->triangle_count;
}

static void add_attribute(scaphe_gl *gl, GLuint attribute, const gl_buffer *buffer, int width) {
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer->name);
    gl->VertexAttribPointer(attribute, width, GL_FLOAT, GL_FALSE, 0, NULL);
    gl->EnableVertexAttribArray(attribute);
}

static bool make_buffers(scaphe_gl *gl, caster_batch *batch) {
    const scaphe_gl_cutout *cutout = &batch->cutout;
    struct {
        uint32_t triangle_count, placed, wrap[2];
        float cutoff, padding[3];
    } block = {(uint32_t)batch->triangle_count,
               batch->placed,
               {cutout->wrap_u, cutout->wrap_v},
               cutout->cutoff};
    if (!gl_reserve_buffer(gl, &batch->positions, batch->vertex_count * 16, GL_RGBA32F) ||
        !gl_reserve_buffer(gl, &batch->indices, batch->triangle_count * 12, GL_RGB32UI) ||
        !gl_upload_buffer(gl, &batch->block, &block, sizeof block, 0) ||
        (cutout->texture &&
         !gl_reserve_buffer(gl, &batch->uvs, batch->vertex_count * 8, GL_RG32F))) {
        return false;
    }
    gl->GenVertexArrays(1, &batch->vertex_array);
    gl->BindVertexArray(batch->vertex_array);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, batch->indices.name);
    add_attribute(gl, POSITION_ATTRIBUTE, &batch->positions, 4);
    if (cutout->texture) {
        add_attribute(gl, UV_ATTRIBUTE, &batch->uvs, 2);
    }
    return true;
}

// Takes `data`, which is NULL if reading it failed.
static bool store(scaphe_gl *gl, const gl_buffer *buffer, size_t first, size_t count, size_t size,
                  void *data) {
    bool read = data != NULL;
    if (read) {
        gl->BindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
        gl->BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)(first * size),
                          (GLsizeiptr)(count * size), data);
    }
    free(data);
    return read;
}

static bool copy_member(scaphe_gl *gl, const scene_member *member, size_t number) {
    const scaphe_gl_mesh *mesh = &member->mesh;
    caster_batch *batch = member->batch;
    float *positions = gl_read_positions(gl, mesh, number);
    for (size_t i = 0; positions && i < mesh->vertex_count; i++) {
        widen_box(&batch->own_box, &positions[4 * i], &positions[4 * i]);
    }
    batch->world_box = batch->own_box;
    size_t first = member->first_vertex;
    return store(gl, &batch->positions, first, mesh->vertex_count, 16, positions) &&
           store(gl, &batch->indices, member->first_triangle, mesh->triangle_count, 12,
                 gl_read_indices(gl, mesh, number, (uint32_t)first)) &&
           (!mesh->cutout.texture ||
            store(gl, &batch->uvs, first, mesh->vertex_count, 8, gl_read_uvs(gl, mesh, number)));
}

static void widen_by_copy(caster_box *box, const caster_box *own, const float rows[12]) {
    caster_box copy;
    for (int i = 0; i < 3; i++) {
        copy.low[i] = copy.high[i] = rows[4 * i + 3];
        for (int j = 0; j < 3; j++) {
            float a = rows[4 * i + j] * own->low[j], b = rows[4 * i + j] * own->high[j];
            copy.low[i] += fminf(a, b);
            copy.high[i] += fmaxf(a, b);
        }
    }
    widen_box(box, copy.low, copy.high);
}

static bool place(scaphe_gl *gl, caster_batch *batch, size_t number,
                  const scaphe_placement *placements, size_t count) {
    if (count > gl->max_buffer_texels / 3) {
        return gl_fail(gl, SCAPHE_UNSUPPORTED, "mesh %zu: this driver holds at most %zu placements",
                       number, gl->max_buffer_texels / 3);
    }
    float(*rows)[12] = gl_allocate(gl, count, sizeof *rows);
    caster_box box = empty_box;
    bool good = rows != NULL;
    for (size_t copy = 0; good && copy < count; copy++) {
        for (int i = 0; good && i < 12; i++) {
            double value = placements[copy].m[i / 4][i % 4];
            good = fabs(value) <= SCAPHE_MAX_COORDINATE ||
                   gl_fail(gl, SCAPHE_BAD_ARGUMENT,
                           "mesh %zu: placement %zu is not finite, or too large", number, copy);
            rows[copy][i] = good ? (float)value : 0;
        }
        if (batch->vertex_count > 0) {
            widen_by_copy(&box, &batch->own_box, rows[copy]);
        }
    }
    if (good) {
        good = gl_upload_buffer(gl, &batch->placements, rows, count * sizeof *rows, GL_RGBA32F);
        batch->copy_count = good ? count : 0;
        batch->world_box = box;
    }
    free(rows);
    return good;
}

static bool fill_scene(scaphe_gl_scene *scene, const scaphe_gl_mesh *meshes, size_t count) {
    scaphe_gl *gl = scene->gl;
    scene->batches = gl_allocate(gl, count, sizeof *scene->batches);
    scene->members = gl_allocate(gl, count, sizeof *scene->members);
    if (!scene->batches || !scene->members) {
        return false;
    }
    scene->member_count = count;
    for (size_t i = 0; i < count; i++) {
        scene->members[i].mesh = meshes[i];
        if (!gl_resolve_mesh(gl, &scene->members[i].mesh, i)) {
            return false;
        }
        join_batch(scene, &scene->members[i]);
        scene->members[i].mesh.placements = NULL;
    }
    for (size_t i = 0; i < scene->batch_count; i++) {
        if (!make_buffers(gl, &scene->batches[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        caster_batch *batch = scene->members[i].batch;
        if (!copy_member(gl, &scene->members[i], i) ||
            (batch->placed &&
             !place(gl, batch, i, meshes[i].placements, meshes[i].placement_count))) {
            return false;
        }
    }
    return true;
}

scaphe_status scaphe_gl_scene_create(scaphe_gl *shadows, const scaphe_gl_mesh *meshes,
                                     size_t mesh_count, scaphe_gl_scene **scene,
                                     scaphe_error *error) {
    if (!shadows || !scene || (!meshes && mesh_count > 0)) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "the module, the meshes or the result's address is NULL");
    }
    host_state host;
    gl_enter(shadows, &host);
    *scene = gl_allocate(shadows, 1, sizeof **scene);
    if (*scene) {
        (*scene)->gl = shadows;
        fill_scene(*scene, meshes, mesh_count);
    }
    scaphe_status status = gl_leave(shadows, &host, error);
    if (status != SCAPHE_OK) {
        scaphe_gl_scene_destroy(*scene);
        *scene = NULL;
    }
    return status;
}

void scaphe_gl_scene_destroy(scaphe_gl_scene *scene) {
    if (!scene) {
        return;
    }
    scaphe_gl *gl = scene->gl;
    for (size_t i = 0; i < scene->batch_count; i++) {
        caster_batch *batch = &scene->batches[i];
        gl->DeleteVertexArrays(1, &batch->vertex_array);
        gl_release_buffer(gl, &batch->positions);
        gl_release_buffer(gl, &batch->indices);
        gl_release_buffer(gl, &batch->uvs);
        gl_release_buffer(gl, &batch->placements);
        gl_release_buffer(gl, &batch->block);
        gl_release_buffer(gl, &batch->topology.triangles);
        gl_release_buffer(gl, &batch->topology.edges);
        gl_release_buffer(gl, &batch->topology.solids);
    }
    free(scene->batches);
    free(scene->members);
    free(scene);
}

scaphe_status scaphe_gl_scene_set_placements(scaphe_gl_scene *scene, size_t mesh,
                                             const scaphe_placement *placements, size_t count,
                                             scaphe_error *error) {
    if (!scene || (!placements && count > 0)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "the scene or the placements are NULL");
    }
    if (mesh >= scene->member_count || !scene->members[mesh].batch->placed) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "the scene has no mesh %zu that was created with placements", mesh);
    }
    host_state host;
    gl_enter(scene->gl, &host);
    place(scene->gl, scene->members[mesh].batch, mesh, placements, count);
    return gl_leave(scene->gl, &host, error);
}

static void release_source(scaphe_gl *gl, void *texture) {
    gl->DeleteTextures(1, texture);
}

static bool gather_member(scaphe_gl *gl, const scene_member *member, size_t number) {
    static const gl_program program = {"gather", .compute = gather_comp};
    static const gl_state_kind source_kind = {sizeof(GLuint), release_source};
    const scaphe_gl_mesh *mesh = &member->mesh;
    GLuint *source = gl_kept_state(gl, &source_kind);
    if (!source || !gl_check_vertices(gl, mesh, number) || !gl_use_program(gl, &program, NULL)) {
        return false;
    }
    if (!*source) {
        gl->GenTextures(1, source);
    }
    gl_bind_texture(gl, POSITION_UNIT, GL_TEXTURE_BUFFER, *source);
    gl->TexBuffer(GL_TEXTURE_BUFFER, GL_R32F, mesh->vertices.buffer);
    gl_bind_image(gl, 0, member->batch->positions.texture, GL_RGBA32F);
    gl->Uniform1i(0, (GLint)(mesh->vertices.offset / 4));
    gl->Uniform1i(1, (GLint)(mesh->vertices.stride / 4));
    gl->Uniform1i(2, (GLint)member->first_vertex);
    gl->Uniform1i(3, (GLint)mesh->vertex_count);
    gl_dispatch(gl, mesh->vertex_count, 64);
    return true;
}

bool gl_refresh_casters(scaphe_gl_scene *scene) {
    scaphe_gl *gl = scene->gl;
    bool gathered = false;
    for (size_t i = 0; i < scene->member_count; i++) {
        const scene_member *member = &scene->members[i];
        if (member->mesh.moving && member->mesh.vertex_count > 0) {
            if (!gathered) {
                gl->MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT); // the host may skin in a shader
            }
            gathered = true;
            if (!gather_member(gl, member, i)) {
                return false;
            }
        }
    }
    if (gathered) {
        gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
    }
    return true;
}

caster_box gl_caster_box(const scaphe_gl_scene *scene) {
    caster_box box = empty_box;
    for (size_t i = 0; i < scene->batch_count; i++) {
        widen_box(&box, scene->batches[i].world_box.low, scene->batches[i].world_box.high);
    }
    return box;
}

void gl_bind_batch(scaphe_gl *gl, const caster_batch *batch) {
    gl->BindBufferBase(GL_UNIFORM_BUFFER, BATCH_BLOCK, batch->block.name);
    gl_bind_texture(gl, POSITION_UNIT, GL_TEXTURE_BUFFER, batch->positions.texture);
    gl_bind_texture(gl, INDEX_UNIT, GL_TEXTURE_BUFFER, batch->indices.texture);
    gl_bind_texture(gl, PLACEMENT_UNIT, GL_TEXTURE_BUFFER, batch->placements.texture);
    gl_bind_texture(gl, UV_UNIT, GL_TEXTURE_BUFFER, batch->uvs.texture);
    gl_bind_texture(gl, CUTOUT_UNIT, GL_TEXTURE_2D, batch->cutout.texture);
}

void gl_draw_batch(scaphe_gl *gl, const caster_batch *batch) {
    gl_bind_batch(gl, batch);
    gl->BindVertexArray(batch->vertex_array);
    gl->DrawElementsInstanced(GL_TRIANGLES, (GLsizei)(3 * batch->triangle_count), GL_UNSIGNED_INT,
                              NULL, (GLsizei)batch->copy_count);
}
