// Decimal numbers in text, correctly rounded, and what their digits say about their precision.
#ifndef SCAPHE_SCENE_NUMBER_H
#define SCAPHE_SCENE_NUMBER_H

#include "scene/binary.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct decimal {
    double value;
    uint64_t digits; // as one whole number; UINT64_MAX if they are too many
    int place;       // of the last digit: -2 for 1.25
} decimal;

enum { MOST_WHOLE_DIGITS = 19, MOST_EXACT_POWER = 22 };

extern const double exact_powers_of_ten[MOST_EXACT_POWER + 1];

static const uint32_t whole_powers_of_ten[] = {1,      10,      100,      1000,     10000,
                                               100000, 1000000, 10000000, 100000000};

static inline bool is_digit(char character) {
    return (unsigned char)(character - '0') < 10;
}

// Appends a run of digits to `whole`, which wraps after MOST_WHOLE_DIGITS of them. Eight bytes are
// taken at once, so seven more must be readable after the one that ends the run.
static inline const char *read_digits(const char *text, uint64_t *whole) {
    const uint64_t each_byte = 0x0101010101010101;
    for (;;) {
        uint64_t values = load_uint64(text, false) ^ '0' * each_byte;
        uint64_t others = ((values + (0x80 - 10) * each_byte) | values) & 0x80 * each_byte;
        int count = others ? __builtin_ctzll(others) / 8 : 8;
        if (!count) {
            return text;
        }
        values <<= 64 - 8 * count; // the same number, with leading zeros
        values = (values * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
        values = (values * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
        *whole = *whole * whole_powers_of_ten[count] + ((values * (10000ULL << 32 | 1)) >> 32);
        text += count;
        if (count < 8) {
            return text;
        }
    }
}

// The rare part of read_decimal: an exponent at `end`, or more digits than a double holds.
const char *finish_decimal(const char *text, const char *end, size_t digit_count, decimal *number);

// Reads forms such as 1, -.5 and +2.e0, with either mark before the fraction. Returns where the
// number ends, or NULL if there is none. Too large a number is infinite.
static inline const char *read_marked_decimal(const char *text, char mark, char other_mark,
                                              decimal *number) {
    bool negative = *text == '-';
    text += negative | (*text == '+');
    uint64_t digits = 0;
    const char *end = text;
    for (; is_digit(*end); end++) { // few, as a rule
        digits = digits * 10 + (uint64_t)(*end - '0');
    }
    size_t digit_count = (size_t)(end - text), decimals = 0;
    if (*end == mark || *end == other_mark) {
        const char *fraction = end + 1;
        end = read_digits(fraction, &digits);
        decimals = (size_t)(end - fraction);
        digit_count += decimals;
    }
    number->digits = digits;
    number->place = -(int)(decimals & INT16_MAX);
    if (digit_count - 1 < 15 && (*end | 0x20) != 'e') {
        // Both operands are exact, so the division's rounding is the only one.
        number->value = (double)(int64_t)digits / exact_powers_of_ten[decimals];
    } else {
        end = finish_decimal(text, end, digit_count, number);
    }
    number->value *= 1 - 2 * (int)negative;
    return end;
}

static inline const char *read_decimal(const char *text, decimal *number) {
    return read_marked_decimal(text, '.', ',', number);
}

// What the coordinates in a file have in common. Start with zeros.
typedef struct digit_tally {
    uint64_t longest_floor;  // the power of ten just under the longest run of significant digits
    int longest_place;       // the coarsest last place among numbers that long
    int finest_place;        // at most 0
    bool has_five_digits;    // without counting zeros at either end
    uint16_t last_digits[3]; // per axis, a bit for each last digit seen at three decimals or more
} digit_tally;

void tally_digits(digit_tally *tally, const decimal *number, int axis);
void tally_merge(digit_tally *tally, const digit_tally *other);

// The step that the numbers were rounded to in printing, or 0 if they look exact as they stand or
// the step would be above 10 to the power `coarsest_place`.
double tally_step(const digit_tally *tally, int coarsest_place);

#endif
