/* Reads a command's options from a table. */
#ifndef WEFFT_CLI_OPTIONS_H
#define WEFFT_CLI_OPTIONS_H

#include "message.h"

#include <stdint.h>

/* Exactly one of the three destinations is set. */
typedef struct option {
    const char *name; /* with its dashes; NULL ends the table */
    bool *flag;
    const char **text;
    int64_t *integer;
    int64_t min, max; /* of the integer */
} option;

typedef struct operands {
    int count;
    char **words;
} operands;

/* Takes `--name value` and `--name=value` anywhere after argv[0] and before a `--`. The other
 * words are the operands, which are moved to the front of `argv`. */
bool options_parse(int argc, char **argv, const option *table, operands *rest, message *error);

#endif
