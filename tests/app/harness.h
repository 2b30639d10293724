// Runs the scaphe command as a user would, in a scratch folder:
//
//     cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
#ifndef SCAPHE_TESTS_APP_HARNESS_H
#define SCAPHE_TESTS_APP_HARNESS_H

#include "render/picture.h"
#include "support/assertions.h"

typedef struct run_result {
    int status; // the exit status, or 128 plus the signal
    char out[8192];
    char err[8192];
} run_result;

int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

// The text is a shell command line, in which "$SCAPHE" is the program.
PRINTF_LIKE(1, 2) run_result run_shell(const char *format, ...);

// These take the program's arguments. The first asserts success; the second asserts the exit
// status, and one line on standard error that contains `cause`.
PRINTF_LIKE(1, 2) run_result run_scaphe(const char *format, ...);
PRINTF_LIKE(3, 4) void assert_refused(int status, const char *cause, const char *format, ...);

PRINTF_LIKE(2, 3) void write_text_file(const char *path, const char *format, ...);
char *read_whole_file(const char *path, size_t *size); // ends with a 0; free it. `size` may be NULL
bool file_exists(const char *path);
picture read_png(const char *path); // with the file's own channels

#endif
