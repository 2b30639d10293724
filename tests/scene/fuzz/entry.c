#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    read_untrusted("/nowhere/" FUZZ_NAME, bytes, size, &(scaphe_error){0});
    return 0;
}
