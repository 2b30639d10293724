// A file that is being read: its bytes, and failures that name it.
#ifndef SCAPHE_SCENE_INPUT_H
#define SCAPHE_SCENE_INPUT_H

#include "core/error.h"

// This many zero bytes follow the contents, so that parsers need not watch for the end.
enum { INPUT_PADDING = 32 };

typedef struct span {
    const char *begin, *end;
} span;

static inline size_t span_length(span text) {
    return (size_t)(text.end - text.begin);
}

typedef struct input {
    const char *path; // borrowed
    scaphe_error *error;
    const char *begin, *end;

    void *memory;
    size_t mapped_size; // 0 if `memory` is from malloc
} input;

// Pipes work too. Close the input after a failure as well.
scaphe_status input_open(input *file, const char *path, scaphe_error *error);
void input_close(input *file);

// Drops a byte-order mark, and turns UTF-16 into UTF-8.
scaphe_status input_decode_text(input *file);

static inline size_t input_size(const input *file) {
    return (size_t)(file->end - file->begin);
}

bool input_starts_with(const input *file, const char *prefix);

// Writes "path: line 3: ..." for a place `at` in the contents, or "path: ..." if that is NULL.
PRINTF_LIKE(4, 5)
void input_report(const input *file, scaphe_status status, const char *at, const char *format, ...);

// Macros, so that analysers see their values.
#define bad_line(file, at, ...)                                                                    \
    (input_report(file, SCAPHE_BAD_ARGUMENT, at, __VA_ARGS__), SCAPHE_BAD_ARGUMENT)
#define bad_file(file, ...) bad_line(file, NULL, __VA_ARGS__)
#define no_memory(file)                                                                            \
    (input_report(file, SCAPHE_OUT_OF_MEMORY, NULL, "out of memory"), SCAPHE_OUT_OF_MEMORY)

// Returns from the calling function if a step fails.
#define RETURN_IF_FAILED(step)                                                                     \
    do {                                                                                           \
        scaphe_status status_ = (step);                                                            \
        if (status_) {                                                                             \
            return status_;                                                                        \
        }                                                                                          \
    } while (0)

// Finds a regular file that another one names, forgiving backslashes, the wrong case and the
// folders of another computer. Returns NULL if there is none; free the result.
char *find_neighbour(const char *referring_path, span name);

const char *base_name(const char *path);

#endif
