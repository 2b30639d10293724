#include "app/command.h"

#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OPTIONS = 64,
    FILE_ARGUMENT = 1,  // what getopt_long returns for an argument that is no option
    FIRST_OPTION = 256, // above every short option
};

// A command's groups, flattened for getopt_long.
typedef struct option_table {
    const option_spec *specs[MAX_OPTIONS];
    size_t offsets[MAX_OPTIONS];
    struct option long_forms[MAX_OPTIONS + 2];
    char short_forms[2 * MAX_OPTIONS + 4];
    int count;
} option_table;

void tell_user(const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *character = line; *character; character++) {
        if (iscntrl((unsigned char)*character)) {
            *character = '?';
        }
    }
    fprintf(stderr, "scaphe: %s\n", line);
}

static void flatten_options(const command *chosen, option_table *table) {
    // "-" returns file arguments in place, and ":" leaves the messages to us.
    *table = (option_table){.short_forms = "-:h"};
    char *short_form = table->short_forms + strlen(table->short_forms);
    for (size_t g = 0; g < MAX_OPTION_GROUPS && chosen->groups[g].options; g++) {
        for (const option_spec *spec = chosen->groups[g].options; spec->name; spec++) {
            int index = table->count++;
            assert(index < MAX_OPTIONS);
            table->specs[index] = spec;
            table->offsets[index] = chosen->groups[g].offset + spec->offset;
            table->long_forms[index] = (struct option){
                .name = spec->name,
                .has_arg = spec->value ? required_argument : no_argument,
                .val = FIRST_OPTION + index,
            };
            if (spec->letter) {
                *short_form++ = spec->letter;
            }
            if (spec->letter && spec->value) {
                *short_form++ = ':';
            }
        }
    }
    table->long_forms[table->count] = (struct option){.name = "help", .val = 'h'};
}

// Returns -1 if getopt_long's code names none of the table's options.
static int find_option(const option_table *table, int code) {
    for (int index = 0; index < table->count; index++) {
        if (code == FIRST_OPTION + index || (code && code == table->specs[index]->letter)) {
            return index;
        }
    }
    return -1;
}

static scaphe_status apply_option(const option_table *table, int code, const char *as_typed,
                                  void *settings, scaphe_error *error) {
    bool refused = code == ':' || code == '?';
    int index = find_option(table, refused ? optopt : code);
    if (index < 0) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "there is no option %s", as_typed);
    }
    const option_spec *spec = table->specs[index];
    if (refused) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "--%s takes %s", spec->name,
                       spec->value ? spec->value : "no value");
    }
    scaphe_error cause = {0};
    if (spec->parse(optarg, (char *)settings + table->offsets[index], &cause)) {
        return failure(error, cause.status, "--%s '%.80s': %.380s", spec->name,
                       optarg ? optarg : "", cause.message);
    }
    return SCAPHE_OK;
}

typedef struct command_line {
    void *settings;
    const char **paths;
    size_t path_count;
    bool wants_help;
} command_line;

static scaphe_status parse_command_line(const command *chosen, int count, char **arguments,
                                        command_line *line, scaphe_error *error) {
    option_table table;
    flatten_options(chosen, &table);
    for (;;) {
        const char *as_typed = arguments[optind];
        int code = getopt_long(count, arguments, table.short_forms, table.long_forms, NULL);
        if (code == -1) {
            break;
        }
        if (code == 'h') {
            line->wants_help = true;
            return SCAPHE_OK;
        }
        if (code == FILE_ARGUMENT) {
            line->paths[line->path_count++] = optarg;
        } else if (apply_option(&table, code, as_typed, line->settings, error)) {
            return error->status;
        }
    }
    while (optind < count) { // all that follows "--"
        line->paths[line->path_count++] = arguments[optind++];
    }
    path_list models = {line->paths, line->path_count};
    return chosen->check ? chosen->check(line->settings, models, error) : SCAPHE_OK;
}

exit_status command_main(const command *chosen, int argument_count, char **arguments) {
    command_line line = {
        .settings = calloc(1, chosen->settings_size + 1),
        .paths = calloc((size_t)argument_count, sizeof *line.paths),
    };
    scaphe_error error = {0};
    exit_status status = EXIT_DONE;
    if (!line.settings || !line.paths) {
        tell_user("out of memory");
        status = EXIT_FAILED;
    } else if (parse_command_line(chosen, argument_count, arguments, &line, &error)) {
        char invocation[64];
        command_invocation(chosen, invocation, sizeof invocation);
        tell_user("%s (see '%s --help')", error.message, invocation);
        status = EXIT_WRONG_USAGE;
    } else if (line.wants_help) {
        command_print_help(chosen, stdout);
    } else if (chosen->run(line.settings, (path_list){line.paths, line.path_count}, &error)) {
        tell_user("%s", error.message);
        status = EXIT_FAILED;
    }
    free(line.settings);
    free((void *)line.paths);
    return status;
}
