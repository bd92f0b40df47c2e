/* Draws scenarios: mostly valid ones, with a few that must give no plan. */
#include "scenario.h"

#include <stdlib.h>

enum { GUARD_SCALARS = 8 };

static uint64_t random_state;

static int below(int limit) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (int)((random_state >> 33) % (uint64_t)limit);
}

static bool one_in(int count) {
    return below(count) == 0;
}

static void draw_call(scenario *test) {
    static const unsigned input_rules[] = {0, FFTW_DESTROY_INPUT, FFTW_PRESERVE_INPUT};
    test->transform = below(TRANSFORM_COUNT);
    test->spelling = below(SPELLING_COUNT);
    test->fortran = test->spelling != GURU64 && one_in(2);
    test->split = test->spelling >= GURU && test->transform != R2R && one_in(2);
    test->in_place = one_in(3);
    test->new_arrays = one_in(2);
    test->sign = one_in(2) ? FFTW_FORWARD : FFTW_BACKWARD;
    test->flags = FFTW_ESTIMATE | input_rules[below(3)];
}

static void draw_shape(scenario *test) {
    static const int longest[MAX_RANK + 1] = {0, 200, 24, 10};
    test->rank = test->spelling != FIXED_RANK && one_in(10) ? 0 : 1 + below(MAX_RANK);
    test->batch_rank =
        test->spelling >= GURU ? below(MAX_BATCH_RANK + 1) : test->spelling == ADVANCED;
    for (int i = 0; i < test->rank; i++) {
        test->lengths[i] = 1 + below(one_in(5) ? 3 : longest[test->rank]);
        test->kinds[i] = below(FFTW_RODFT11 + 1);
    }
    for (int i = 0; i < test->batch_rank; i++)
        test->lengths[test->rank + i] = one_in(20) ? 0 : 1 + below(6);
}

static bool is_real_dft(const scenario *test) {
    return test->transform == R2C || test->transform == C2R;
}

/* The room that an axis needs, which in place includes the padding of a real row. */
static int room_for(const scenario *test, const side *array, int axis) {
    bool padded = is_real_dft(test) && test->in_place && !test->split && !array->is_complex &&
                  axis == test->rank - 1;
    if (padded)
        return 2 * (array->extents[axis] / 2 + 1);
    return array->extents[axis] > 0 ? array->extents[axis] : 1;
}

static void lay_out_rows(const scenario *test, side *array) {
    bool free_form = test->spelling == ADVANCED && !(test->in_place && is_real_dft(test));
    array->embedded = test->spelling == ADVANCED && one_in(2);
    array->step = free_form ? 1 + below(3) : 1;
    int stride = array->step;
    for (int i = test->rank - 1; i >= 0; i--) {
        array->strides[i] = stride;
        array->embedding[i] =
            room_for(test, array, i) + (free_form && array->embedded ? below(3) : 0);
        stride *= array->embedding[i];
    }
    for (int i = test->rank + test->batch_rank - 1; i >= test->rank; i--) {
        array->strides[i] = stride;
        stride *= room_for(test, array, i);
    }
}

/* Axes in any order, with gaps, some backwards, and in an input that is kept, some repeated. */
static void lay_out_freely(const scenario *test, side *array, bool may_repeat) {
    int count = test->rank + test->batch_rank;
    int order[MAX_AXES] = {0};
    for (int i = 0; i < count; i++) {
        int place = below(i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    int stride = 1 + below(2);
    for (int i = 0; i < count; i++) {
        array->strides[order[i]] = one_in(5) ? -stride : stride;
        if (may_repeat && one_in(4))
            array->strides[order[i]] = 0;
        stride *= room_for(test, array, order[i]) + below(2);
    }
}

static void draw_layout(scenario *test, int which) {
    side *array = &test->sides[which];
    array->is_complex = test->transform == C2C || test->transform == (which == IN ? C2R : R2C);
    for (int i = 0; i < test->rank + test->batch_rank; i++) {
        bool halved = is_real_dft(test) && array->is_complex && i == test->rank - 1;
        array->extents[i] = halved ? test->lengths[i] / 2 + 1 : test->lengths[i];
    }
    bool kept =
        which == IN && !test->in_place && (reference_scenario(*test).flags & FFTW_PRESERVE_INPUT);
    if (test->spelling < GURU || (test->in_place && is_real_dft(test)) || one_in(4))
        lay_out_rows(test, array);
    else
        lay_out_freely(test, array, kept);
}

/* Leaves room on both sides of the origin, since strides are signed. */
static void place_arrays(scenario *test) {
    ptrdiff_t reach = 0;
    for (const side *array = test->sides; array < test->sides + 2; array++) {
        ptrdiff_t own = GUARD_SCALARS;
        for (int i = 0; i < test->rank + test->batch_rank; i++)
            if (array->extents[i] > 0)
                own += (ptrdiff_t)abs(array->strides[i]) * (array->extents[i] - 1) *
                       element_scalars(test, array);
        reach = own > reach ? own : reach;
    }
    test->scalars = 0;
    for (int which = IN; which <= OUT; which++) {
        ptrdiff_t start = test->in_place ? 0 : test->scalars;
        test->sides[which].origin = start + reach;
        test->sides[which].imaginary = start + 3 * reach;
        test->scalars = start + (test->split ? 4 : 2) * reach;
    }
}

/* The planner of FFTW 3.3.10 can recurse without end on several axes with negative strides. */
static void run_forwards(scenario *test) {
    for (side *array = test->sides; array < test->sides + 2; array++)
        for (int i = 0; i < MAX_AXES; i++)
            array->strides[i] = abs(array->strides[i]);
}

static void spoil(scenario *test) {
    int axes = test->rank + test->batch_rank;
    if (axes > 0 && one_in(2))
        test->lengths[below(axes)] = -1;
    else if (test->rank > 0)
        test->lengths[below(test->rank)] = 0;
}

scenario random_scenario(uint64_t seed) {
    random_state = seed * 0x9e3779b97f4a7c15U;
    scenario test = {0};
    draw_call(&test);
    draw_shape(&test);
    draw_layout(&test, IN);
    draw_layout(&test, OUT);
    test.rearranged =
        test.in_place && (is_real_dft(&test) ? test.split || test.rank == 0 : one_in(3));
    if (test.in_place && !is_real_dft(&test) && !test.rearranged)
        test.sides[OUT] = test.sides[IN];
    if (test.rank > 1)
        run_forwards(&test);
    place_arrays(&test);
    if (one_in(25))
        spoil(&test);
    return test;
}

/* FFTW cannot keep the input of a c2r on several axes. It refuses some rearrangements in place,
 * and gets others wrong. */
scenario reference_scenario(scenario test) {
    if (test.transform == C2R && test.rank > 1)
        test.flags &= ~FFTW_PRESERVE_INPUT;
    if (test.rearranged) {
        test.sides[IN].origin += test.scalars;
        test.sides[IN].imaginary += test.scalars;
    }
    return test;
}
