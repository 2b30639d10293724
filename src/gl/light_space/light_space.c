#include "gl/light_space/light_space.h"

#include "core/vec3.h"

#include "repeat.comp.h"
#include "survey.comp.h"

#include <stdio.h>

typedef struct light_space {
    gl_buffer axes, bins, draws;
} light_space;

static void release(scaphe_gl *gl, void *state) {
    light_space *space = state;
    gl_release_buffer(gl, &space->axes);
    gl_release_buffer(gl, &space->bins);
    gl_release_buffer(gl, &space->draws);
}

static const gl_state_kind light_space_kind = {sizeof(light_space), release};

void gl_run_pass(scaphe_gl *gl, size_t columns_of_groups, size_t rows_of_groups) {
    gl->DispatchCompute((GLuint)columns_of_groups, (GLuint)rows_of_groups, 1);
    gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
}

bool gl_reserve_zeroed(scaphe_gl *gl, gl_buffer *buffer, size_t size, GLenum texel_format) {
    if (!gl_reserve_buffer(gl, buffer, size, texel_format)) {
        return false;
    }
    gl->ClearBufferSubData(GL_COPY_WRITE_BUFFER, GL_R32UI, 0, (GLsizeiptr)size, GL_RED_INTEGER,
                           GL_UNSIGNED_INT, NULL);
    return true;
}

// The light's x follows the picture's, since boxes then fit what the camera sees.
static vec3d across_light(const frame_block *block, vec3d forward) {
    const float *m = block->clip_from_local;
    vec3d right = vec3d_unit((vec3d){m[0], m[4], m[8]}), up = vec3d_unit((vec3d){m[1], m[5], m[9]});
    vec3d hint = fabs(vec3d_dot(right, forward)) < 0.99 ? right : up;
    return vec3d_unit(vec3d_along(hint, forward, -vec3d_dot(hint, forward)));
}

static bool bind_axes(const gl_call *call, gl_buffer *axes) {
    vec3d rows[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    if (call->frame.light.kind != SCAPHE_POINT) {
        rows[2] = vec3d_unit(call->frame.light.kind == SCAPHE_SUN
                                 ? vec3d_scale(vec3d_load_floats(call->block.light), -1)
                                 : vec3d_load_floats(call->block.spot_axis));
        rows[0] = across_light(&call->block, rows[2]);
        rows[1] = vec3d_cross(rows[2], rows[0]);
    }
    float columns[3][4] = {0};
    for (int i = 0; i < 3; i++) {
        columns[0][i] = (float)rows[i].x;
        columns[1][i] = (float)rows[i].y;
        columns[2][i] = (float)rows[i].z;
    }
    if (!gl_upload_buffer(call->gl, axes, columns, sizeof columns, 0)) {
        return false;
    }
    call->gl->BindBufferBase(GL_UNIFORM_BUFFER, AXES_BLOCK, axes->name);
    return true;
}

void gl_survey_defines(const gl_call *call, const char *others, char defines[MAX_DEFINES]) {
    snprintf(defines, MAX_DEFINES, "%s%s%s", gl_receiver_defines(call),
             call->frame.off_surface ? "#define OFF_SURFACE\n" : "", others);
}

bool gl_survey(const gl_call *call, row_range rows, const gl_buffer *kept) {
    static const gl_program program = {"survey", .compute = survey_comp};
    scaphe_gl *gl = call->gl;
    light_space *space = gl_kept_state(gl, &light_space_kind);
    gl->MemoryBarrier(GL_ALL_BARRIER_BITS); // the last mask may still be reading what this rewrites
    char defines[MAX_DEFINES];
    gl_survey_defines(call, kept ? "#define KEEP_RECEIVERS\n" : "", defines);
    if (!space || !bind_axes(call, &space->axes) ||
        !gl_reserve_zeroed(gl, &space->bins, sizeof(GLuint[BIN_COUNT][BIN_WORDS]), 0) ||
        !gl_use_program(gl, &program, defines)) {
        return false;
    }
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, BIN_STORAGE, space->bins.name);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, SURVEY_STORAGE, kept ? kept->name : 0);
    gl->Uniform1i(0, rows.first);
    gl->Uniform1i(1, rows.count);
    gl_run_pass(gl, groups_of(call->width, GROUP_SIZE), groups_of(rows.count, SURVEY_COLUMN));
    return true;
}

bool gl_use_for_batch(scaphe_gl *gl, const gl_program *program, const char *defines,
                      const caster_batch *batch) {
    char all[MAX_DEFINES + 64];
    snprintf(all, sizeof all, "%s%s%s", batch->cutout.texture ? "#define CUTOUT\n" : "",
             batch->placed ? "" : "#define UNPLACED\n", defines);
    gl_bind_batch(gl, batch);
    return gl_use_program(gl, program, all);
}

typedef struct indirect_draw {
    GLuint index_count, instance_count, first_index, base_vertex, base_instance;
} indirect_draw;

static bool write_draws(const gl_call *call, gl_buffer *draws, const gl_buffer *repeats) {
    static const gl_program program = {"repeat", .compute = repeat_comp};
    scaphe_gl *gl = call->gl;
    size_t count = call->scene->batch_count;
    if (!gl_use_program(gl, &program, NULL) ||
        !gl_reserve_buffer(gl, draws, count * sizeof(indirect_draw), 0)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const caster_batch *batch = &call->scene->batches[i];
        indirect_draw draw = {(GLuint)(3 * batch->triangle_count), (GLuint)batch->copy_count};
        gl->BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)(i * sizeof draw), sizeof draw, &draw);
    }
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, BIN_STORAGE, repeats->name);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, SURVEY_STORAGE, draws->name);
    gl->Uniform1ui(0, (GLuint)count);
    gl_run_pass(gl, groups_of(count, GROUP_SIZE), 1);
    return true;
}

bool gl_draw_repeated(const gl_call *call, const gl_program *program, const char *defines,
                      const gl_buffer *repeats) {
    scaphe_gl *gl = call->gl;
    light_space *space = gl_kept_state(gl, &light_space_kind);
    if (!space || !write_draws(call, &space->draws, repeats)) {
        return false;
    }
    gl->BindBuffer(GL_DRAW_INDIRECT_BUFFER, space->draws.name);
    for (size_t i = 0; i < call->scene->batch_count; i++) {
        const caster_batch *batch = &call->scene->batches[i];
        if (!gl_use_for_batch(gl, program, defines, batch)) {
            return false;
        }
        gl->Uniform1i(0, (GLint)batch->copy_count);
        gl->BindVertexArray(batch->vertex_array);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer
        const void *offset = (const void *)(i * sizeof(indirect_draw));
        gl->DrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, offset);
    }
    return true;
}
