#include "target.h"

#include "scene/input.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
__typeof__(find_neighbour) __real_find_neighbour, __wrap_find_neighbour;

// Random names reach the samples and nothing else.
char *__wrap_find_neighbour(const char *referring_path, span name) {
    size_t length = span_length(name);
    bool plain = length && !memchr(name.begin, '/', length) && !memchr(name.begin, '\\', length);
    return plain ? __real_find_neighbour(referring_path, name) : NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    read_untrusted(FUZZ_PATH, bytes, size, &(scaphe_error){0});
    return 0;
}
