// A command is one table: it drives both the parsing of the command line and `--help`.
#ifndef SCAPHE_APP_COMMAND_H
#define SCAPHE_APP_COMMAND_H

#include "core/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

// Stores the meaning of `text` (NULL for a flag) in `field`. A failure says what was expected; the
// caller adds the option's name and the text.
typedef scaphe_status option_parser(const char *text, void *field, scaphe_error *error);

typedef struct option_spec {
    const char *name;  // without the dashes; NULL ends a list
    const char *value; // how the help shows the value, such as "X,Y,Z"; NULL for a flag
    const char *help;  // wrapped for the terminal
    option_parser *parse;
    size_t offset; // of the field, within the group's struct
    char letter;   // a short form, if any
} option_spec;

typedef struct option_group {
    const char *title; // NULL continues the group before
    const option_spec *options;
    size_t offset; // of the group's struct, within the command's settings
} option_group;

typedef struct path_list {
    const char *const *paths;
    size_t count;
} path_list;

enum { MAX_OPTION_GROUPS = 12 };

// The settings start as zeros. A failure is printed for the command, as one line.
typedef struct command {
    const char *name;      // NULL for a program that has no commands
    const char *summary;   // one line
    const char *arguments; // "MODEL... -o OUT.png"
    const char *details;   // optional paragraph, wrapped for the terminal
    const char *examples;  // whole lines, printed as they are
    option_group groups[MAX_OPTION_GROUPS];
    size_t settings_size;

    // Optional: finds wrong usage (exit status 2), such as a missing option.
    scaphe_status (*check)(const void *settings, path_list models, scaphe_error *error);

    // Does the work; a failure gives exit status 1.
    scaphe_status (*run)(void *settings, path_list models, scaphe_error *error);
} command;

typedef enum exit_status { EXIT_DONE, EXIT_FAILED, EXIT_WRONG_USAGE } exit_status;

// `arguments[0]` is the command's name.
exit_status command_main(const command *chosen, int argument_count, char **arguments);

// What the user types to run it, such as "scaphe render".
void command_invocation(const command *chosen, char *text, size_t size);
void command_print_help(const command *chosen, FILE *stream);

// Prints "scaphe: ..." as one line on standard error, with control characters made harmless.
PRINTF_LIKE(1, 2) void tell_user(const char *format, ...);

#endif
