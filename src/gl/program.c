#include "gl/module.h"

#include "fill.vert.h"

#include <stdlib.h>
#include <string.h>

typedef struct cached_program {
    struct cached_program *next;
    const gl_program *source;
    GLuint name;
    char defines[];
} cached_program;

static bool fail_with_log(scaphe_gl *gl, const char *name, char *log) {
    log[strcspn(log, "\n")] = '\0';
    return gl_check(gl) &&
           gl_fail(gl, SCAPHE_SYSTEM_ERROR, "the driver refused the %s program: %s", name, log);
}

static bool add_stage(scaphe_gl *gl, GLuint program, const char *name, GLenum stage,
                      const char *source, const char *defines) {
    if (!source) {
        return true;
    }
    GLint version_length = (GLint)strcspn(source, "\n") + 1;
    const char *parts[] = {source, defines, "#line 2\n", source + version_length};
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 4, parts, (GLint[]){version_length, -1, -1, -1});
    gl->CompileShader(shader);
    GLint compiled = 0;
    char log[400] = "";
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
    return compiled || fail_with_log(gl, name, log);
}

static bool build(scaphe_gl *gl, GLuint program, const gl_program *source, const char *defines) {
    const char *name = source->name;
    const char *vertex = source->vertex || source->compute ? source->vertex : fill_vert;
    if (!add_stage(gl, program, name, GL_VERTEX_SHADER, vertex, defines) ||
        !add_stage(gl, program, name, GL_GEOMETRY_SHADER, source->geometry, defines) ||
        !add_stage(gl, program, name, GL_FRAGMENT_SHADER, source->fragment, defines) ||
        !add_stage(gl, program, name, GL_COMPUTE_SHADER, source->compute, defines)) {
        return false;
    }
    gl->LinkProgram(program);
    GLint linked = 0;
    char log[400] = "";
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || fail_with_log(gl, name, log);
}

bool gl_use_program(scaphe_gl *gl, const gl_program *program, const char *defines) {
    defines = defines ? defines : "";
    cached_program *cached = gl->programs;
    while (cached && (cached->source != program || strcmp(cached->defines, defines) != 0)) {
        cached = cached->next;
    }
    if (!cached) {
        size_t defines_size = strlen(defines) + 1;
        cached = gl_allocate(gl, 1, sizeof *cached + defines_size);
        if (!cached) {
            return false;
        }
        cached->name = gl->CreateProgram();
        if (!build(gl, cached->name, program, defines)) {
            gl->DeleteProgram(cached->name);
            free(cached);
            return false;
        }
        cached->next = gl->programs;
        cached->source = program;
        memcpy(cached->defines, defines, defines_size);
        gl->programs = cached;
    }
    gl->UseProgram(cached->name);
    return true;
}

void gl_delete_programs(scaphe_gl *gl) {
    while (gl->programs) {
        cached_program *cached = gl->programs;
        gl->programs = cached->next;
        gl->DeleteProgram(cached->name);
        free(cached);
    }
}

void gl_count_groups(size_t count, size_t group_size, uint32_t groups[2]) {
    size_t total = (count + group_size - 1) / group_size;
    size_t rows = total / MAX_GROUPS_IN_ROW + 1;
    groups[0] = (uint32_t)((total + rows - 1) / rows);
    groups[1] = (uint32_t)rows;
}

void gl_dispatch(scaphe_gl *gl, size_t count, size_t group_size) {
    uint32_t groups[2];
    gl_count_groups(count, group_size, groups);
    gl->DispatchCompute(groups[0], groups[1], 1);
}

bool gl_fill(scaphe_gl *gl, const gl_program *program, const char *defines) {
    if (!gl_use_program(gl, program, defines)) {
        return false;
    }
    gl->BindVertexArray(gl->empty_vertex_array);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}
