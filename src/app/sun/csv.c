#include "app/sun/csv.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// With printf, writing a day's study takes longer than tracing it.
void csv_number(FILE *stream, double value, int decimals, char end) {
    static const double scales[CSV_MAX_DECIMALS + 1] = {
        1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    double scaled = fabs(value) * scales[decimals];
    if (!(scaled < 1e15)) {
        fprintf(stream, "%.17g%c", value, end);
        return;
    }
    uint64_t digits = (uint64_t)llrint(scaled);
    bool negative = value < 0 && digits > 0;
    for (decimals = digits ? decimals : 0; decimals > 0 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    char text[24];
    char *start = text + sizeof text;
    *--start = end;
    for (; digits > 0 || decimals >= 0; digits /= 10) {
        *--start = (char)('0' + digits % 10);
        if (--decimals == 0) {
            *--start = '.';
        }
    }
    if (negative) {
        *--start = '-';
    }
    fwrite_unlocked(start, 1, (size_t)(text + sizeof text - start), stream);
}

void csv_text(FILE *stream, const char *text, char end) {
    putc_unlocked('"', stream);
    char first = text[strspn(text, " ")];
    if (first && strchr("=+-@", first)) {
        putc_unlocked('\'', stream);
    }
    for (; *text; text++) {
        if (*text == '"') {
            putc_unlocked('"', stream);
        }
        putc_unlocked(iscntrl((unsigned char)*text) ? '?' : *text, stream);
    }
    putc_unlocked('"', stream);
    putc_unlocked(end, stream);
}
