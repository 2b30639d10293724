// The error bounds and the exact arithmetic need the standard floating-point mode: rounding to
// nearest, denormals kept, and no traps. A host's threads may be in another.
#ifndef SCAPHE_CORE_FLOAT_MODE_H
#define SCAPHE_CORE_FLOAT_MODE_H

#if defined(__x86_64__)
typedef unsigned float_mode; // MXCSR alone, since fenv.h also saves the slow x87 state
#else
#include <fenv.h>
typedef fenv_t float_mode;
#endif

// Returns the mode that the thread was in.
float_mode float_mode_enter(void);
void float_mode_leave(float_mode before);

#endif
