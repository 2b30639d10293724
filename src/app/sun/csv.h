// CSV fields. `end` is the comma or newline that follows. Failures show in the stream's error flag.
#ifndef SCAPHE_APP_SUN_CSV_H
#define SCAPHE_APP_SUN_CSV_H

#include <stdio.h>

enum { CSV_MAX_DECIMALS = 15 };

// Rounded to so many decimals, with no zeros at the end.
void csv_number(FILE *stream, double value, int decimals, char end);

// In quotes, and never something that a spreadsheet would run as a formula.
void csv_text(FILE *stream, const char *text, char end);

#endif
