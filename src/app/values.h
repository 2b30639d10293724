// Parsers for the kinds of value that options take.
#ifndef SCAPHE_APP_VALUES_H
#define SCAPHE_APP_VALUES_H

#include "app/command.h"

// For options whose zero is a value of its own.
typedef struct optional_number {
    double value;
    bool given;
} optional_number;

option_parser parse_flag;            // bool
option_parser parse_text;            // const char *, not empty
option_parser parse_number;          // double, finite
option_parser parse_positive_number; // double, above 0
option_parser parse_optional_number; // optional_number

// For writing other parsers: between `least` and `most` finite numbers, with commas between.
// Returns how many there were, or 0 if the text is anything else.
size_t read_numbers(const char *text, double *numbers, size_t least, size_t most);

scaphe_status read_whole_number(const char *text, int least, int most, int *number,
                                scaphe_error *error);

// Finds `text` among `names`, which ends with NULL. A failure lists the names.
scaphe_status read_choice(const char *text, const char *const *names, int *index,
                          scaphe_error *error);

// Whether `path` ends with `ending` (".png"), in either case.
bool has_ending(const char *path, const char *ending);

#endif
