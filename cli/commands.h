/* The commands of the `wefft` program. */
#ifndef WEFFT_CLI_COMMANDS_H
#define WEFFT_CLI_COMMANDS_H

#include "message.h"

typedef struct command {
    const char *name;
    const char *summary; /* one line for the program's help */
    const char *help;    /* NULL if `run` answers --help itself */
    /* argv[0] is the name. A command that has printed its own failures leaves `error` empty. */
    bool (*run)(int argc, char **argv, message *error);
} command;

extern const command devices_command, explain_command, precompile_command, transform_command,
    verify_command;

#endif
