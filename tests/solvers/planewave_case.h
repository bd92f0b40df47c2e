/* A plane-wave problem with its map: drawn at random, and checked against its definition. */
#ifndef WEFFT_TESTS_SOLVERS_PLANEWAVE_CASE_H
#define WEFFT_TESTS_SOLVERS_PLANEWAVE_CASE_H

#include "solvers/harness.h"

#include <wefft/planewave.h>

typedef enum map_kind {
    SPHERE,
    HALF_SPHERE, /* with the mirror of each G at -G */
    WHOLE_CUBE,
    HALF_CUBE,       /* likewise */
    SCATTERED,       /* anywhere */
    SCATTERED_PAIRS, /* with mirrors anywhere */
    REPEATS,         /* only for a gather */
    ONE_POINT,
    NO_POINTS,
    MAP_KINDS
} map_kind;

/* Every field of `map` is set, its rank too. */
typedef struct drawn_map {
    map_kind kind;
    wefft_planewave_map map;
    int32_t *index, *mirror;
} drawn_map;

int64_t cells_of(const wefft_planewave_map *map);

/* `shape` holds `rank` lengths. */
drawn_map draw_map(random_stream *random, map_kind kind, int rank, const int64_t *shape);
drawn_map draw_any_map(random_stream *random, int64_t most_cells);
void free_map(drawn_map *drawn);

/* Moves each -G next to its G, as sorting by |G| nearly does. The map has no mirror. */
void pair_opposites(drawn_map *drawn);

wefft_planewave_problem draw_problem(random_stream *random, const drawn_map *drawn,
                                     wefft_planewave_kind kind);

/* 0 for no values. */
long double rms_of(const wide *values, int64_t count);

/* Fails unless the plan meets the accuracy bound, keeps to its arrays, and keeps a NaN to the
 * results that depend on it. The problem has a batch, and either all or none of the grid's strides
 * and distance. */
void check_plan(wefft_device *device, const wefft_plan *plan, const drawn_map *drawn,
                const wefft_planewave_problem *problem, random_stream *random);

#endif
