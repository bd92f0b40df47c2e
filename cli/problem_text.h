/* Spells a wefft_problem as one word, `kind:precision:AxBxC[,option...]`, and reads it back. */
#ifndef WEFFT_CLI_PROBLEM_TEXT_H
#define WEFFT_CLI_PROBLEM_TEXT_H

#include "message.h"

#include <wefft/wefft.h>

/* Room for the longest word: three lists of WEFFT_MAX_RANK 64-bit numbers, as many kinds, and every
 * option. */
typedef struct problem_word {
    char text[1400];
} problem_word;

/* Checks the spelling only; whether the problem is valid is for wefft_plan_create to say. */
bool problem_parse(const char *word, wefft_problem *problem, message *error);

/* The word that parses back to `problem`. */
problem_word problem_print(const wefft_problem *problem);

const char *kind_name(wefft_kind kind);
/* Also takes the names of the r2r kinds; `r2r_kind` is 0 for the others. */
bool kind_parse(const char *name, wefft_kind *kind, wefft_r2r_kind *r2r_kind, message *error);
bool precision_parse(const char *name, wefft_precision *precision, message *error);

/* Reads at most `capacity` decimal integers, joined by `separator`, that fill all of `text`.
 * Returns how many, or -1 if the text is anything else. */
int integer_list_parse(const char *text, char separator, int64_t *values, int capacity);

#endif
