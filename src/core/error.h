// Filling in a scaphe_error. Inline, so that every part can use it without linking to another.
#ifndef SCAPHE_CORE_ERROR_H
#define SCAPHE_CORE_ERROR_H

#include <scaphe/scaphe.h>

#include <stdarg.h>
#include <stdio.h>

#ifdef __MINGW32__
#define PRINTF_LIKE(string, first) __attribute__((format(gnu_printf, string, first)))
#else
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#endif

PRINTF_LIKE(3, 4)
static inline void set_error(scaphe_error *error, scaphe_status status, const char *format, ...) {
    if (error) {
        error->status = status;
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
}

// `return failure(error, SCAPHE_BAD_ARGUMENT, "...", ...);` A macro, so that analysers see its
// value.
#define failure(error, status, ...) (set_error(error, status, __VA_ARGS__), (status))

#endif
