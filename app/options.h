#ifndef BILLOW_OPTIONS_H
#define BILLOW_OPTIONS_H

#include "app.h"

/* Each option belongs to one group, and each command takes some of the groups. */
enum {
    OPTIONS_HELP = 1,
    OPTIONS_SIMULATION = 2,
    OPTIONS_SCENE = 4,
    OPTIONS_FILES = 8,
    OPTIONS_BENCH = 16,
    OPTIONS_WINDOW = 32,
    OPTIONS_CHECKPOINTS = 64,
    OPTIONS_CACHE = 128,
    OPTIONS_SWEEP = 256,
    OPTIONS_NEW = 512
};

typedef struct Command {
    const char *name;
    const char *operand; /* as the usage line shows it, in brackets if optional; NULL if it takes none */
    const char *summary;
    unsigned groups;
    CommandFunction *execute;
} Command;

/* Both billow and billow-view describe this command. */
#define VIEW_COMMAND(execute)                                       \
    {"view", "SCENE", "Play, inspect and tune a scene in a window", \
     OPTIONS_HELP | OPTIONS_SIMULATION | OPTIONS_SCENE | OPTIONS_WINDOW, execute}

/* arguments[0] is the command's name. Free the options even if this fails. */
bw_status options_parse(const Command *command, int count, char **arguments, Options *options, bw_error *error);
void options_free(Options *options);

void print_command_help(const Command *command);

#endif
