#include "render/programs.h"

#include "screen.vert.h"

#include <stdlib.h>
#include <string.h>

typedef struct cached_program {
    struct cached_program *next;
    const char *vertex, *fragment;
    GLuint name;
    char defines[];
} cached_program;

static void attach_shader(GLuint program, GLenum stage, const char *source, const char *defines) {
    const char *body = strchr(source, '\n') + 1;
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, (const char *[]){source, defines, body},
                   (GLint[]){(GLint)(body - source), -1, -1});
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static scaphe_status link_program(cached_program *program, scaphe_error *error) {
    program->name = glCreateProgram();
    attach_shader(program->name, GL_VERTEX_SHADER, program->vertex, program->defines);
    attach_shader(program->name, GL_FRAGMENT_SHADER, program->fragment, program->defines);
    glLinkProgram(program->name);
    GLint linked = 0;
    glGetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[400] = "";
        glGetProgramInfoLog(program->name, sizeof log, NULL, log);
        glDeleteProgram(program->name);
        return failure(error, SCAPHE_SYSTEM_ERROR, "the OpenGL driver refused a shader: %.*s",
                       (int)strcspn(log, "\n"), log);
    }
    return SCAPHE_OK;
}

scaphe_status use_program(program_cache *cache, const char *vertex, const char *fragment,
                          const char *defines, scaphe_error *error) {
    cached_program *program = cache->first;
    while (program && (program->vertex != vertex || program->fragment != fragment ||
                       strcmp(program->defines, defines) != 0)) {
        program = program->next;
    }
    if (!program) {
        size_t size = strlen(defines) + 1;
        program = malloc(sizeof *program + size);
        if (!program) {
            return failure(error, SCAPHE_OUT_OF_MEMORY, "out of memory");
        }
        *program = (cached_program){cache->first, vertex, fragment};
        memcpy(program->defines, defines, size);
        scaphe_status status = link_program(program, error);
        if (status) {
            free(program);
            return status;
        }
        cache->first = program;
    }
    glUseProgram(program->name);
    return SCAPHE_OK;
}

scaphe_status use_screen_program(program_cache *cache, const char *fragment, const char *defines,
                                 scaphe_error *error) {
    return use_program(cache, screen_vert, fragment, defines, error);
}

void draw_screen(void) {
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void program_cache_free(program_cache *cache) {
    while (cache->first) {
        cached_program *program = cache->first;
        cache->first = program->next;
        glDeleteProgram(program->name);
        free(program);
    }
}

scaphe_status check_gl(const char *task, scaphe_error *error) {
    GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY) {
        return failure(error, SCAPHE_OUT_OF_MEMORY, "OpenGL ran out of memory while %s", task);
    }
    if (code != GL_NO_ERROR) {
        return failure(error, SCAPHE_SYSTEM_ERROR, "OpenGL error 0x%x while %s", code, task);
    }
    return SCAPHE_OK;
}
