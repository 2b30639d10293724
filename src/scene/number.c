#include "scene/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 1100, MOST_POWER_OF_FIVE = 27 }; // 5^27 < 2^63

__extension__ typedef unsigned __int128 uint128;

const double exact_powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                      1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                      1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static const uint64_t powers_of_five[MOST_POWER_OF_FIVE + 1] = {1,
                                                                5,
                                                                25,
                                                                125,
                                                                625,
                                                                3125,
                                                                15625,
                                                                78125,
                                                                390625,
                                                                1953125,
                                                                9765625,
                                                                48828125,
                                                                244140625,
                                                                1220703125,
                                                                6103515625,
                                                                30517578125,
                                                                152587890625,
                                                                762939453125,
                                                                3814697265625,
                                                                19073486328125,
                                                                95367431640625,
                                                                476837158203125,
                                                                2384185791015625,
                                                                11920928955078125,
                                                                59604644775390625,
                                                                298023223876953125,
                                                                1490116119384765625,
                                                                7450580596923828125};

// digits / 10^power. The quotient gets 62 or 63 bits, and its last one is set if anything remains,
// so that converting it rounds as the exact value would.
static double divide_by_power_of_ten(uint64_t digits, int power) {
    uint64_t divisor = powers_of_five[power];
    int shift =
        62 + __builtin_clzll(digits) - __builtin_clzll(divisor); // not negative, as 5 <= divisor
    uint128 dividend = (uint128)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    quotient |= (uint128)quotient * divisor != dividend;
    uint64_t scale_bits = (uint64_t)(1023 - shift - power) << 52;
    double scale;
    memcpy(&scale, &scale_bits, sizeof scale);
    return (double)(int64_t)quotient * scale;
}

static double convert_slowly(const char *text, size_t length) {
    char copy[LONGEST_NUMBER + 1];
    memcpy(copy, text, length);
    copy[length] = 0;
    char *comma = strchr(copy, ',');
    if (comma) {
        *comma = '.';
    }
    return strtod(copy, NULL);
}

static const char *read_exponent(const char *text, int *place) {
    if ((*text | 0x20) != 'e') {
        return text;
    }
    const char *digit = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!is_digit(*digit)) {
        return text;
    }
    int exponent = 0;
    for (; is_digit(*digit); digit++) {
        exponent = exponent < INT16_MAX ? exponent * 10 + (*digit - '0') : exponent;
    }
    *place += text[1] == '-' ? -exponent : exponent;
    return digit;
}

const char *finish_decimal(const char *text, const char *end, size_t digit_count, decimal *number) {
    number->value = 0;
    const char *digits_end = end;
    end = read_exponent(end, &number->place);
    if (!digit_count || end - text > LONGEST_NUMBER) {
        return NULL;
    }
    for (const char *zero = text;
         digit_count > MOST_WHOLE_DIGITS && zero < digits_end && *zero <= '0'; zero++) {
        digit_count -= *zero == '0';
    }
    if (digit_count > MOST_WHOLE_DIGITS) {
        number->digits = UINT64_MAX;
    }
    int power = abs(number->place);
    if (number->digits < (uint64_t)1 << 53 && power <= MOST_EXACT_POWER) {
        double digits = (double)(int64_t)number->digits, scale = exact_powers_of_ten[power];
        number->value = number->place < 0 ? digits / scale : digits * scale;
    } else if (number->digits && digit_count <= MOST_WHOLE_DIGITS && number->place < 0 &&
               power <= MOST_POWER_OF_FIVE) {
        number->value = divide_by_power_of_ten(number->digits, power);
    } else {
        number->value = convert_slowly(text, (size_t)(end - text));
    }
    return end;
}

static void tally_length(digit_tally *tally, uint64_t digits, int place) {
    if (!digits || digits < tally->longest_floor) {
        return;
    }
    if (digits / 10 >= tally->longest_floor || place > tally->longest_place) {
        tally->longest_place = place;
    }
    while (digits / 10 >= tally->longest_floor) {
        tally->longest_floor = tally->longest_floor ? tally->longest_floor * 10 : 1;
    }
}

void tally_digits(digit_tally *tally, const decimal *number, int axis) {
    tally_length(tally, number->digits, number->place);
    if (number->place < tally->finest_place) {
        tally->finest_place = number->place;
    }
    if (number->place <= -3) {
        tally->last_digits[axis] |= 1 << number->digits % 10;
    }
    if (!tally->has_five_digits && number->place < 0) {
        uint64_t digits = number->digits;
        while (digits && digits % 10 == 0) {
            digits /= 10;
        }
        tally->has_five_digits = digits >= 10000;
    }
}

void tally_merge(digit_tally *tally, const digit_tally *other) {
    tally_length(tally, other->longest_floor, other->longest_place);
    if (other->finest_place < tally->finest_place) {
        tally->finest_place = other->finest_place;
    }
    tally->has_five_digits |= other->has_five_digits;
    for (int axis = 0; axis < 3; axis++) {
        tally->last_digits[axis] |= other->last_digits[axis];
    }
}

double tally_step(const digit_tally *tally, int coarsest_place) {
    // People type short numbers and mean them exactly. Rounding shows in long ones, or in last
    // digits that vary like noise on every axis.
    bool noisy = true;
    for (int axis = 0; axis < 3; axis++) {
        noisy &= __builtin_popcount(tally->last_digits[axis]) >= 8;
    }
    if (!noisy && !tally->has_five_digits) {
        return 0;
    }
    int limit = noisy || coarsest_place < -4 ? coarsest_place : -4;
    // With a fixed count of significant digits, the largest numbers are the coarsest.
    int place = tally->longest_place <= limit ? tally->longest_place : tally->finest_place;
    return place <= limit ? pow(10, place) : 0;
}
