#include "app/command.h"

#include <errno.h>
#include <string.h>

#define COMMAND(name) extern const command name##_command;
#include "commands.inc"
#undef COMMAND

static const command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "commands.inc"
#undef COMMAND
    NULL,
};

static void print_overview(FILE *stream) {
    fputs("Usage: scaphe COMMAND [MODEL...] [OPTION...]\n\n"
          "Exact shadows: pictures, point queries and sun studies.\n\nCommands:\n",
          stream);
    for (const command *const *row = commands; *row; row++) {
        fprintf(stream, "  %-9s%s\n", (*row)->name, (*row)->summary);
    }
    fputs("\nExamples:\n"
          "  scaphe render -o demo.png          the built-in scene\n"
          "  scaphe render model.glb -o out.png\n"
          "  scaphe render --help               a command's options and examples\n"
          "  scaphe --version\n",
          stream);
}

static exit_status dispatch(int argument_count, char **arguments) {
    if (argument_count < 2) {
        print_overview(stderr);
        return EXIT_WRONG_USAGE;
    }
    const char *name = arguments[1];
    if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    if (!strcmp(name, "--version")) {
        puts("scaphe " SCAPHE_VERSION);
        return EXIT_DONE;
    }
    for (const command *const *row = commands; *row; row++) {
        if (!strcmp(name, (*row)->name)) {
            return command_main(*row, argument_count - 1, arguments + 1);
        }
    }
    tell_user("there is no command '%s' (see 'scaphe --help')", name);
    return EXIT_WRONG_USAGE;
}

int main(int argument_count, char **arguments) {
    exit_status status = dispatch(argument_count, arguments);
    if (status == EXIT_DONE && (fflush(stdout) || ferror(stdout))) {
        tell_user("cannot write to standard output: %s", strerror(errno));
        return EXIT_FAILED;
    }
    return (int)status;
}
