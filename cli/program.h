/* A program that is a list of commands. */
#ifndef WEFFT_CLI_PROGRAM_H
#define WEFFT_CLI_PROGRAM_H

#include "commands.h"

typedef struct program {
    const char *name;
    const char *launcher;           /* what comes before the name on a command line, or "" */
    const command *const *commands; /* they end with NULL */
    bool is_silent;                 /* about help and its version, as all ranks but one are */
} program;

/* Answers --help and --version, or runs the command that argv[1] names. */
bool program_run(const program *self, int argc, char **argv, message *error);

#endif
