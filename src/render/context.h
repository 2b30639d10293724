// An OpenGL 4.3 core context with no window: on a GPU if there is one, and otherwise in software.
#ifndef SCAPHE_RENDER_CONTEXT_H
#define SCAPHE_RENDER_CONTEXT_H

#include <scaphe/scaphe.h>

typedef struct headless_context headless_context;

// Leaves the context current on the calling thread.
scaphe_status headless_context_create(headless_context **context, scaphe_error *error);
void headless_context_destroy(headless_context *context); // NULL is allowed

// For handing the context to another thread: the first lets go, and then the second takes it.
scaphe_status headless_context_make_current(headless_context *context, bool current,
                                            scaphe_error *error);

// Of the current context, such as "llvmpipe (LLVM 15.0.6, 256 bits), OpenGL 4.5 ...".
void describe_gl_driver(char *text, size_t size);

// Whether the current context draws on the CPU.
bool gl_is_software(void);

#endif
