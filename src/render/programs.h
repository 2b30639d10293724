// Shader programs, each compiled when it is first used.
#ifndef SCAPHE_RENDER_PROGRAMS_H
#define SCAPHE_RENDER_PROGRAMS_H

#include "core/error.h"

#include <epoxy/gl.h>

typedef struct program_cache {
    struct cached_program *first;
} program_cache;

// Makes the program current. The sources are told apart by their addresses; `defines` is lines of
// GLSL, which follow the version in both.
scaphe_status use_program(program_cache *cache, const char *vertex, const char *fragment,
                          const char *defines, scaphe_error *error);

// The same, for a fragment shader that draw_screen() then runs on every pixel.
scaphe_status use_screen_program(program_cache *cache, const char *fragment, const char *defines,
                                 scaphe_error *error);
void draw_screen(void);

void program_cache_free(program_cache *cache);

// Fails if GL has flagged an error. `task` is such as "drawing the picture".
scaphe_status check_gl(const char *task, scaphe_error *error);

#endif
