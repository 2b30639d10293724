#include "core/float_mode.h"

#if defined(__x86_64__)

#include <stdbool.h>
#include <xmmintrin.h>

static bool is_standard(float_mode mode) {
    return (mode & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK;
}

float_mode float_mode_enter(void) {
    float_mode before = _mm_getcsr();
    if (!is_standard(before)) {
        _mm_setcsr(_MM_MASK_MASK);
    }
    return before;
}

void float_mode_leave(float_mode before) {
    if (!is_standard(before)) {
        _mm_setcsr(before);
    }
}

#else

float_mode float_mode_enter(void) {
    float_mode before;
    fegetenv(&before);
    fesetenv(FE_DFL_ENV);
    return before;
}

void float_mode_leave(float_mode before) {
    fesetenv(&before);
}

#endif
