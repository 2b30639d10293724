#include "scene/number.h"
#include "support/assertions.h"
#include "support/random.h"

#include <stdio.h>

static void assert_read_like_strtod(const char *given) {
    char text[100] = ""; // with padding
    snprintf(text, sizeof text, "%s", given);
    char *expected_end;
    double expected = strtod(text, &expected_end);
    decimal number;
    const char *end = read_decimal(text, &number);
    if (end != expected_end || number.value != expected ||
        signbit(number.value) != signbit(expected)) {
        fail_test("%s is read as %.17g, not %.17g", text, number.value, expected);
    }
}

static void hard_numbers_are_rounded_correctly(void **state) {
    (void)state;
    static const char *const texts[] = {"0",
                                        "-0",
                                        "-0.0e5",
                                        ".5",
                                        "+2.e0",
                                        "5.",
                                        "1e",
                                        "1e+",
                                        "1E22",
                                        "1e23",
                                        "1e-22",
                                        "1e-23",
                                        "9007199254740992",
                                        "9007199254740993",
                                        "9007199254740995",
                                        "9007199254740993.001",
                                        "4503599627370496.5",
                                        "4503599627370497.5",
                                        "9999999999999999999",
                                        "18446744073709551616",
                                        "0.000000000000000000000000001",
                                        "0.0000000000000000000000000000",
                                        "00000000000000000000001",
                                        "1.00000000000000011102230246251565404236316680908203125",
                                        "4.9e-324",
                                        "1e-999",
                                        "1e999",
                                        "1e99999999999999999999",
                                        "0e999",
                                        "0.000000000000000000e+00",
                                        "5300126.1 ",
                                        "1.5x"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        assert_read_like_strtod(texts[i]);
    }
    static const char wrong[][16] = {"", "-", ".", "+.e1", "e5", "nan", "--1"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_null(read_decimal(wrong[i], &(decimal){0}));
    }
}

static void random_numbers_are_rounded_correctly(void **state) {
    (void)state;
    random_state random = {1};
    for (int i = 0; i < 100000; i++) {
        double value = random_between(&random, -1, 1) * pow(10, random_between(&random, -14, 16));
        int digits = (int)random_below(&random, 22);
        char text[80];
        snprintf(text, sizeof text, i % 2 ? "%.*f" : "%.*e", digits, value);
        assert_read_like_strtod(text);
        // Halfway between two doubles, as nearly as 19 digits can say.
        snprintf(text, sizeof text, "%.18Le", ((long double)value + nextafter(value, 0)) / 2);
        assert_read_like_strtod(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_numbers_are_rounded_correctly),
        cmocka_unit_test(random_numbers_are_rounded_correctly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
