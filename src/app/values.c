#include "app/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

size_t read_numbers(const char *text, double *numbers, size_t least, size_t most) {
    for (size_t count = 1; count <= most; count++) {
        char *end = NULL;
        numbers[count - 1] = strtod(text, &end);
        if (end == text || !isfinite(numbers[count - 1])) {
            return 0;
        }
        end += strspn(end, " ");
        if (*end != ',') {
            return *end == '\0' && count >= least ? count : 0;
        }
        text = end + 1;
    }
    return 0;
}

scaphe_status read_whole_number(const char *text, int least, int most, int *number,
                                scaphe_error *error) {
    double value = 0;
    if (!read_numbers(text, &value, 1, 1) || value != floor(value) || value < least ||
        value > most) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "expected a whole number from %d to %d", least,
                       most);
    }
    *number = (int)value;
    return SCAPHE_OK;
}

scaphe_status read_choice(const char *text, const char *const *names, int *index,
                          scaphe_error *error) {
    char listed[256] = "";
    for (int i = 0; names[i]; i++) {
        if (!strcasecmp(text, names[i])) {
            *index = i;
            return SCAPHE_OK;
        }
        size_t length = strlen(listed);
        const char *separator = names[i + 1] ? ", " : " or ";
        snprintf(listed + length, sizeof listed - length, "%s%s", i ? separator : "", names[i]);
    }
    return failure(error, SCAPHE_BAD_ARGUMENT, "expected %s", listed);
}

bool has_ending(const char *path, const char *ending) {
    size_t length = strlen(path);
    return length >= strlen(ending) && !strcasecmp(path + length - strlen(ending), ending);
}

scaphe_status parse_flag(const char *text, void *field, scaphe_error *error) {
    (void)text;
    (void)error;
    *(bool *)field = true;
    return SCAPHE_OK;
}

scaphe_status parse_text(const char *text, void *field, scaphe_error *error) {
    *(const char **)field = text;
    return *text ? SCAPHE_OK : failure(error, SCAPHE_BAD_ARGUMENT, "the value is empty");
}

scaphe_status parse_number(const char *text, void *field, scaphe_error *error) {
    if (!read_numbers(text, field, 1, 1)) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "expected a finite number");
    }
    return SCAPHE_OK;
}

scaphe_status parse_positive_number(const char *text, void *field, scaphe_error *error) {
    if (!read_numbers(text, field, 1, 1) || *(double *)field <= 0) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "expected a number above 0");
    }
    return SCAPHE_OK;
}

scaphe_status parse_optional_number(const char *text, void *field, scaphe_error *error) {
    optional_number *number = field;
    number->given = true;
    return parse_number(text, &number->value, error);
}
