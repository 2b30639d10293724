// What the fuzzers and the tests of broken files have in common.
#ifndef SCAPHE_TESTS_SCENE_FUZZ_TARGET_H
#define SCAPHE_TESTS_SCENE_FUZZ_TARGET_H

#include <scaphe/scaphe.h>

// Reads the bytes as if they were the file at `path`. Aborts unless that gives a sound result or a
// printable message that names the file.
scaphe_status read_untrusted(const char *path, const void *bytes, size_t size, scaphe_error *error);

#endif
