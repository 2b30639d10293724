#include "give_up.h"

#include <stdlib.h>

void give_up(const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    tell_user("%s", line);
    exit(EXIT_FAILED);
}
