// Output files that appear whole or not at all. Writing goes to a hidden file beside the target,
// which a failure, Ctrl-C or a termination signal removes.
//
//     output file = {0};
//     status = output_open(&file, path, error);   // before the work, so that it fails early
//     ... fprintf(file.stream, ...) ...            // no need to check each write
//     status = output_commit(&file, 1, error);
//     output_discard(&file, 1);                    // on every path; nothing after a commit
#ifndef SCAPHE_APP_OUTPUT_H
#define SCAPHE_APP_OUTPUT_H

#include "core/error.h"

typedef struct output {
    FILE *stream;     // NULL if the file was not asked for
    const char *path; // as the user gave it; borrowed
    struct pending_file *pending;
} output;

// A NULL path is no failure, and leaves `stream` NULL. Devices and pipes are written directly.
scaphe_status output_open(output *file, const char *path, scaphe_error *error);

// Puts the files in place only once all of them are known to be complete.
scaphe_status output_commit(output *files, size_t count, scaphe_error *error);

void output_discard(output *files, size_t count);

// Whether two paths name one file that exists: for refusing to write over an input.
bool is_same_file(const char *path, const char *other_path);

#endif
