/* Computes the bound that docs/accuracy.md states. */
#include "accuracy.h"

#include "layout.h"
#include "reference_r2r.h"
#include "scalar.h"

#include <math.h>

/* One element's error may be this many times the bound times the output's RMS. */
enum { LARGEST_ERROR_FACTOR = 10 };

static bool has_large_prime(const wefft_problem *problem) {
    for (int axis = 0; axis < problem->rank; axis++)
        if (!is_batch_axis(problem, axis) && largest_prime_factor(problem->shape[axis]) > 13)
            return true;
    return false;
}

static double logical_size(const wefft_problem *problem) {
    if (problem->kind != WEFFT_R2R)
        return (double)transform_size(problem);
    double size = 1;
    for (int axis = 0; axis < problem->rank; axis++)
        if (!is_batch_axis(problem, axis))
            size *= (double)r2r_logical_length(problem->r2r_kinds[axis], problem->shape[axis]);
    return size;
}

double accuracy_bound(const wefft_problem *problem, int narrowing_stores) {
    wefft_precision arithmetic = problem->precision == WEFFT_F64 ? WEFFT_F64 : WEFFT_F32;
    double stages = fmax(1, log2(logical_size(problem)));
    double factor = problem->kind == WEFFT_R2R || has_large_prime(problem) ? 3 : 1.5;
    double bound = factor * unit_roundoff(arithmetic) * sqrt(stages);
    if (problem->precision != arithmetic)
        bound += narrowing_stores * unit_roundoff(problem->precision);
    return bound;
}

error_ratios error_ratios_of(const error_sums *sums, double bound) {
    if (sums->error_squares == 0)
        return (error_ratios){0, 0};
    long double rms = sqrtl(sums->exact_squares / (long double)sums->elements);
    return (error_ratios){
        .l2 = (double)(sqrtl(sums->error_squares / sums->exact_squares) / bound),
        .largest = (double)(sums->largest_error / (LARGEST_ERROR_FACTOR * bound * rms)),
    };
}
