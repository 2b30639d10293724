// A host that has changed every piece of GL state that could upset a library.
#ifndef SCAPHE_TESTS_GL_ODD_STATE_H
#define SCAPHE_TESTS_GL_ODD_STATE_H

#include "host.h"

enum { MAX_STATE_VALUES = 2048 };

typedef struct state_value {
    GLenum name;
    GLuint index;
    GLdouble values[4];
} state_value;

typedef struct state_record {
    state_value values[MAX_STATE_VALUES];
    size_t count;
} state_record;

// For good: the context is of no further use to a test host.
void make_state_odd(void);

void record_state(state_record *record);
void assert_state_is(const state_record *expected);

#endif
