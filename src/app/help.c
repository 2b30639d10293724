#include "app/command.h"

#include <errno.h>
#include <string.h>

enum { HELP_WIDTH = 80, HELP_COLUMN = 26 };

// The cursor is at column `indent` already.
static void print_wrapped(const char *text, int indent, FILE *stream) {
    int column = indent;
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > HELP_WIDTH) {
            fprintf(stream, "\n%*s", indent, "");
            column = indent;
        }
        column += fprintf(stream, "%s%.*s", column > indent ? " " : "", length, text);
        text += length + strspn(text + length, " ");
    }
    fputc('\n', stream);
}

static void print_option(const option_spec *spec, FILE *stream) {
    int column = spec->letter ? fprintf(stream, "  -%c, ", spec->letter) : fprintf(stream, "  ");
    column += fprintf(stream, "--%s", spec->name);
    if (spec->value) {
        column += fprintf(stream, " %s", spec->value);
    }
    if (column + 2 > HELP_COLUMN) {
        fputc('\n', stream);
        column = 0;
    }
    fprintf(stream, "%*s", HELP_COLUMN - column, "");
    print_wrapped(spec->help, HELP_COLUMN, stream);
}

void command_invocation(const command *chosen, char *text, size_t size) {
    snprintf(text, size, chosen->name ? "scaphe %s" : "%s",
             chosen->name ? chosen->name : program_invocation_short_name);
}

void command_print_help(const command *chosen, FILE *stream) {
    char invocation[64];
    command_invocation(chosen, invocation, sizeof invocation);
    fprintf(stream, "Usage: %s %s\n\n%s.\n", invocation, chosen->arguments, chosen->summary);
    if (chosen->details) {
        print_wrapped(chosen->details, 0, stream);
    }
    for (size_t g = 0; g < MAX_OPTION_GROUPS && chosen->groups[g].options; g++) {
        if (chosen->groups[g].title) {
            fprintf(stream, "\n%s:\n", chosen->groups[g].title);
        }
        for (const option_spec *spec = chosen->groups[g].options; spec->name; spec++) {
            print_option(spec, stream);
        }
    }
    fprintf(stream, "\nExamples:\n%s", chosen->examples);
}
