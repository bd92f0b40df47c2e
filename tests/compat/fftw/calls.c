/* Makes the calls that a scenario stands for, in C or as Fortran would. */
#include "scenario.h"

#include <string.h>

/* A scenario's arrays, under both of their types. */
typedef struct pointers {
    real *in, *in_imag, *out, *out_imag;
    FFTW(complex) * complex_in, *complex_out;
} pointers;

static pointers pointers_into(const scenario *test, real *memory) {
    const side *in = &test->sides[IN], *out = &test->sides[OUT];
    return (pointers){memory + in->origin,
                      memory + in->imaginary,
                      memory + out->origin,
                      memory + out->imaginary,
                      (FFTW(complex) *)(memory + in->origin),
                      (FFTW(complex) *)(memory + out->origin)};
}

/* ---- C ---- */

/* These return from the function that uses them, whose `library`, `test` and `p` they read. */
#define PLAN_DFT(head, tail, ...)                                                                  \
    if (test->transform == C2C)                                                                    \
        return API(library, head##dft##tail)(__VA_ARGS__, p.complex_in, p.complex_out, test->sign, \
                                             test->flags);                                         \
    if (test->transform == R2C)                                                                    \
        return API(library, head##dft_r2c##tail)(__VA_ARGS__, p.in, p.complex_out, test->flags);   \
    if (test->transform == C2R)                                                                    \
    return API(library, head##dft_c2r##tail)(__VA_ARGS__, p.complex_in, p.out, test->flags)

#define PLAN_GURU(head, ...)                                                                       \
    if (test->split && test->transform == C2C)                                                     \
        return API(library, head##split_dft)(__VA_ARGS__, p.in, p.in_imag, p.out, p.out_imag,      \
                                             test->flags);                                         \
    if (test->split && test->transform == R2C)                                                     \
        return API(library, head##split_dft_r2c)(__VA_ARGS__, p.in, p.out, p.out_imag,             \
                                                 test->flags);                                     \
    if (test->split)                                                                               \
        return API(library, head##split_dft_c2r)(__VA_ARGS__, p.in, p.in_imag, p.out,              \
                                                 test->flags);                                     \
    PLAN_DFT(head, , __VA_ARGS__);                                                                 \
    return API(library, head##r2r)(__VA_ARGS__, p.in, p.out, test->kinds, test->flags)

static FFTW(plan) plan_fixed_rank(void *library, const scenario *test, pointers p) {
    const int *n = test->lengths;
    const FFTW(r2r_kind) *k = test->kinds;
    if (test->rank == 1) {
        PLAN_DFT(plan_, _1d, n[0]);
        return API(library, plan_r2r_1d)(n[0], p.in, p.out, k[0], test->flags);
    }
    if (test->rank == 2) {
        PLAN_DFT(plan_, _2d, n[0], n[1]);
        return API(library, plan_r2r_2d)(n[0], n[1], p.in, p.out, k[0], k[1], test->flags);
    }
    PLAN_DFT(plan_, _3d, n[0], n[1], n[2]);
    return API(library, plan_r2r_3d)(n[0], n[1], n[2], p.in, p.out, k[0], k[1], k[2], test->flags);
}

static FFTW(plan) plan_basic(void *library, const scenario *test, pointers p) {
    PLAN_DFT(plan_, , test->rank, test->lengths);
    return API(library, plan_r2r)(test->rank, test->lengths, p.in, p.out, test->kinds, test->flags);
}

#define EMBEDDED(array, which)                                                                     \
    array, test->sides[which].embedded ? test->sides[which].embedding : NULL,                      \
        test->sides[which].step, test->sides[which].strides[test->rank]

#define PLAN_MANY(name, in, out, ...)                                                              \
    API(library, name)                                                                             \
    (test->rank, test->lengths, test->lengths[test->rank], EMBEDDED(in, IN), EMBEDDED(out, OUT),   \
     __VA_ARGS__)

static FFTW(plan) plan_advanced(void *library, const scenario *test, pointers p) {
    if (test->transform == C2C)
        return PLAN_MANY(plan_many_dft, p.complex_in, p.complex_out, test->sign, test->flags);
    if (test->transform == R2C)
        return PLAN_MANY(plan_many_dft_r2c, p.in, p.complex_out, test->flags);
    if (test->transform == C2R)
        return PLAN_MANY(plan_many_dft_c2r, p.complex_in, p.out, test->flags);
    return PLAN_MANY(plan_many_r2r, p.in, p.out, test->kinds, test->flags);
}

static FFTW(plan) plan_guru(void *library, const scenario *test, pointers p) {
    FFTW(iodim) axes[MAX_AXES];
    for (int i = 0; i < MAX_AXES; i++)
        axes[i] = (FFTW(iodim)){test->lengths[i], test->sides[IN].strides[i],
                                test->sides[OUT].strides[i]};
    PLAN_GURU(plan_guru_, test->rank, axes, test->batch_rank, axes + test->rank);
}

static FFTW(plan) plan_guru64(void *library, const scenario *test, pointers p) {
    FFTW(iodim64) axes[MAX_AXES];
    for (int i = 0; i < MAX_AXES; i++)
        axes[i] = (FFTW(iodim64)){test->lengths[i], test->sides[IN].strides[i],
                                  test->sides[OUT].strides[i]};
    PLAN_GURU(plan_guru64_, test->rank, axes, test->batch_rank, axes + test->rank);
}

static void execute_on_new_arrays(void *library, const scenario *test, FFTW(plan) plan,
                                  pointers p) {
    if (test->transform == R2R)
        API(library, execute_r2r)(plan, p.in, p.out);
    else if (test->transform == C2C && test->split)
        API(library, execute_split_dft)(plan, p.in, p.in_imag, p.out, p.out_imag);
    else if (test->transform == R2C && test->split)
        API(library, execute_split_dft_r2c)(plan, p.in, p.out, p.out_imag);
    else if (test->split)
        API(library, execute_split_dft_c2r)(plan, p.in, p.in_imag, p.out);
    else if (test->transform == C2C)
        API(library, execute_dft)(plan, p.complex_in, p.complex_out);
    else if (test->transform == R2C)
        API(library, execute_dft_r2c)(plan, p.in, p.complex_out);
    else
        API(library, execute_dft_c2r)(plan, p.complex_in, p.out);
}

/* ---- Fortran ---- */

static const char *const transform_names[] = {"dft", "dft_r2c", "dft_c2r", "r2r"};

typedef struct call {
    const void *arguments[MAX_ARGUMENTS];
    int count;
    int lists[MAX_ARGUMENTS][MAX_RANK];
} call;

static void push(call *to, const void *argument) {
    to->arguments[to->count++] = argument;
}

/* As one array, or in FIXED_RANK as an argument each. */
static void push_reversed(call *to, const scenario *test, const int *values) {
    int *list = to->lists[to->count];
    for (int i = 0; i < test->rank; i++)
        list[i] = values[test->rank - 1 - i];
    for (int i = 0; i < (test->spelling == FIXED_RANK ? test->rank : 1); i++)
        push(to, list + i);
}

static void push_guru_axes(call *to, const scenario *test, const int *rank, int first) {
    push(to, rank);
    push(to, test->lengths + first);
    push(to, test->sides[IN].strides + first);
    push(to, test->sides[OUT].strides + first);
}

static void push_shape(call *to, const scenario *test) {
    if (test->spelling == GURU) {
        push_guru_axes(to, test, &test->rank, 0);
        push_guru_axes(to, test, &test->batch_rank, test->rank);
        return;
    }
    if (test->spelling != FIXED_RANK)
        push(to, &test->rank);
    push_reversed(to, test, test->lengths);
    if (test->spelling == ADVANCED)
        push(to, &test->lengths[test->rank]);
}

static void push_array(call *to, const scenario *test, const side *array, const real *memory) {
    push(to, memory + array->origin);
    if (test->split && array->is_complex)
        push(to, memory + array->imaginary);
}

static FFTW(plan) plan_in_fortran(void *library, const scenario *test, const real *memory) {
    static const char *const heads[] = {"", "", "many_", "guru_"};
    static const char *const tails[] = {"", "_1d", "_2d", "_3d"};
    FFTW(plan) plan = NULL;
    call made = {{&plan}, .count = 1};
    push_shape(&made, test);
    for (const side *array = test->sides; array < test->sides + 2; array++) {
        push_array(&made, test, array, memory);
        if (test->spelling == ADVANCED) {
            push_reversed(&made, test, array->embedding);
            push(&made, &array->step);
            push(&made, &array->strides[test->rank]);
        }
    }
    int kinds[MAX_RANK];
    memcpy(kinds, test->kinds, sizeof kinds);
    if (test->transform == R2R)
        push_reversed(&made, test, kinds);
    if (test->transform == C2C && !test->split)
        push(&made, &test->sign);
    push(&made, &test->flags);
    char name[48];
    snprintf(name, sizeof name, "plan_%s%s%s%s", heads[test->spelling], test->split ? "split_" : "",
             transform_names[test->transform],
             tails[test->spelling == FIXED_RANK ? test->rank : 0]);
    call_fortran(library, name, made.arguments);
    return plan;
}

static void execute_in_fortran(void *library, const scenario *test, FFTW(plan) plan,
                               const real *memory) {
    call made = {{&plan}, .count = 1};
    push_array(&made, test, &test->sides[IN], memory);
    push_array(&made, test, &test->sides[OUT], memory);
    char name[48];
    snprintf(name, sizeof name, "execute_%s%s", test->split ? "split_" : "",
             transform_names[test->transform]);
    call_fortran(library, test->new_arrays ? name : "execute", made.arguments);
}

FFTW(plan) plan_scenario(void *library, const scenario *test, real *memory) {
    static FFTW(plan) (*const planners[])(void *, const scenario *, pointers) = {
        plan_fixed_rank, plan_basic, plan_advanced, plan_guru, plan_guru64};
    if (test->fortran)
        return plan_in_fortran(library, test, memory);
    return planners[test->spelling](library, test, pointers_into(test, memory));
}

void execute_scenario(void *library, const scenario *test, FFTW(plan) plan, real *memory) {
    if (test->fortran)
        execute_in_fortran(library, test, plan, memory);
    else if (test->new_arrays)
        execute_on_new_arrays(library, test, plan, pointers_into(test, memory));
    else
        API(library, execute)(plan);
}
