/* Random inputs of any size whose exact transforms are known.
 *
 * A few random arrays, the variants, are transformed by the reference. A small problem has one for
 * each batch item. A large batch cycles through them, with changing signs. If one item is too
 * large, the variants cover only some of its axes, the core. Each position on the other, outer,
 * axes then holds one of a few variants, chosen and signed at random. That is a sum of separable
 * terms, so its transform is a sum of outer products. No input value is ever rounded. */
#ifndef WEFFT_CLI_VERIFY_KNOWN_H
#define WEFFT_CLI_VERIFY_KNOWN_H

#include "reference.h"

#include <wefft/wefft.h>

/* An element's position, as flat indices over the batch, outer and core axes. */
typedef struct place {
    int64_t item, outer, core;
} place;

static inline place place_moved(place from, place step, int64_t steps) {
    return (place){from.item + steps * step.item, from.outer + steps * step.outer,
                   from.core + steps * step.core};
}

typedef struct known_choice {
    uint8_t term;
    bool negated;
} known_choice;

typedef struct known_data {
    wefft_precision precision;
    place steps[WEFFT_MAX_RANK]; /* from one element to the next along each axis */
    place sizes;
    int64_t variants;
    int terms;
    void *core_inputs;     /* [variant][core][re, im], in the storage precision */
    wide *core_outputs;    /* [variant][core] */
    known_choice *choices; /* [outer] */
    wide *outer_outputs;   /* [term][outer], scaled */
} known_data;

typedef struct known_limits {
    int64_t min_items;    /* make this many different batch items, if `max_elements` allows */
    int64_t max_elements; /* the work for the reference; one axis is never cut to fit */
} known_limits;

/* For a valid problem that is not empty. False if memory ran out; free `known` in any case. */
bool known_init(known_data *known, const wefft_problem *problem, known_limits limits,
                uint64_t seed);
void known_free(known_data *known);

/* What one batch item holds. Each `data_set` is another input for the same problem. */
typedef struct known_item {
    int64_t variant;
    bool negated;
} known_item;

known_item known_item_of(const known_data *known, int data_set, int64_t item);

/* Writes the real (0) or imaginary (1) `part` of `count` input elements, `stride` scalars apart. */
void known_write_input(const known_data *known, int data_set, place first, place step,
                       int64_t count, int part, void *to, int64_t stride);

/* The exact output; that of a c2r transform is the real part. */
wide known_output(const known_data *known, known_item item, place at);

#endif
