// cmocka, with the headers that it needs first, and the assertions that it lacks.
#ifndef SCAPHE_SUPPORT_ASSERTIONS_H
#define SCAPHE_SUPPORT_ASSERTIONS_H

#include <scaphe/scaphe.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// Like fail_msg, but compilers and analysers can tell that it does not return.
#define fail_test(...)                                                                             \
    do {                                                                                           \
        fail_msg(__VA_ARGS__);                                                                     \
        abort();                                                                                   \
    } while (0)

// Fails on NaN, which cmocka's assert_float_equal lets through.
#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double actual_ = (actual), expected_ = (expected), tolerance_ = (tolerance);               \
        if (!(fabs(actual_ - expected_) <= tolerance_)) {                                          \
            fail_test("%s is %.17g, not within %g of %.17g", #actual, actual_, tolerance_,         \
                      expected_);                                                                  \
        }                                                                                          \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *text_ = (text), *part_ = (part);                                               \
        if (!strstr(text_, part_)) {                                                               \
            fail_test("\"%s\" lacks \"%s\"", text_, part_);                                        \
        }                                                                                          \
    } while (0)

// Both declare `error` for the call to use: `assert_ok(scaphe_trace(..., &error));`
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        scaphe_error error = {0};                                                                  \
        if ((call) != SCAPHE_OK) {                                                                 \
            fail_test("%s: %s", #call, error.message);                                             \
        }                                                                                          \
    } while (0)

#define assert_fails(call, expected_status, message_part)                                          \
    do {                                                                                           \
        scaphe_error error = {0};                                                                  \
        assert_int_equal((call), (expected_status));                                               \
        assert_int_equal(error.status, (expected_status));                                         \
        assert_contains(error.message, (message_part));                                            \
    } while (0)

#endif
