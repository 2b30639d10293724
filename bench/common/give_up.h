// In a benchmark, a failure prints one line and exits.
#ifndef SCAPHE_BENCH_COMMON_GIVE_UP_H
#define SCAPHE_BENCH_COMMON_GIVE_UP_H

#include "app/command.h"

PRINTF_LIKE(1, 2) _Noreturn void give_up(const char *format, ...);

// Declares `error` for the call to use: `must(scaphe_trace(..., &error));`
#define must(call)                                                                                 \
    do {                                                                                           \
        scaphe_error error = {0};                                                                  \
        if ((call) != SCAPHE_OK) {                                                                 \
            give_up("%s", error.message);                                                          \
        }                                                                                          \
    } while (0)

#endif
