/* The entry points that describe the library and its plans. */
#include "plan.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A program may hold a copy of each string, sized for the real library's: these are kept short. */
WEFFT_API const char FFTW(version)[] = "fftw-3.3.10-wefft";
WEFFT_API const char FFTW(cc)[] = "cc";
WEFFT_API const char FFTW(codelet_optim)[] = "";

/* The conventional count: 5 N log2 N for a complex transform, and half that for a real one. */
static double nominal_flops(const plan *self) {
    const problem *whole = plan_problem(self);
    if (!whole)
        return 0;
    double elements = 1, stages = 0;
    for (int i = 0; i < whole->rank + whole->batch_rank; i++) {
        elements *= (double)whole->axes[i].length;
        stages += i < whole->rank ? log2((double)whole->axes[i].length) : 0;
    }
    return (whole->request.transform == C2C ? 5 : 2.5) * elements * stages;
}

/* A radix-2 butterfly has six additions and four multiplications. */
ENTRY(void, flops, const plan *self, double *additions, double *multiplications, double *fused) {
    *additions = round(0.6 * nominal_flops(self));
    *multiplications = round(0.4 * nominal_flops(self));
    *fused = 0;
}

ENTRY(double, estimate_cost, const plan *self) {
    return nominal_flops(self);
}

/* Zero means that the plan was not measured. */
ENTRY(double, cost, const plan *self) {
    (void)self;
    return 0;
}

ENTRY(void, fprint_plan, const plan *self, FILE *file) {
    static const char *const names[] = {[C2C] = "c2c", [R2C] = "r2c", [C2R] = "c2r", [R2R] = "r2r"};
    const problem *whole = plan_problem(self);
    if (!whole) {
        fputs("(not a plan of wefft's)", file);
        return;
    }
    fprintf(file, "(wefft %s", names[whole->request.transform]);
    for (int i = 0; i < whole->rank + whole->batch_rank; i++)
        fprintf(file, " %s%td:%td:%td", i == whole->rank ? "batch " : "", whole->axes[i].length,
                whole->axes[i].in_stride, whole->axes[i].out_stride);
    fputc(')', file);
}

ENTRY(void, print_plan, const plan *self) {
    FFTW(fprint_plan)(self, stdout);
}

ENTRY(char *, sprint_plan, const plan *self) {
    char *text = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&text, &length);
    if (!file)
        return NULL;
    FFTW(fprint_plan)(self, file);
    if (fclose(file) == 0)
        return text;
    free(text);
    return NULL;
}

SUBROUTINE(flops, plan *const *self, double *additions, double *multiplications, double *fused) {
    FFTW(flops)(*self, additions, multiplications, fused);
}

SUBROUTINE(estimate_cost, double *cost, plan *const *self) {
    *cost = FFTW(estimate_cost)(*self);
}

SUBROUTINE(cost, double *cost, plan *const *self) {
    *cost = FFTW(cost)(*self);
}

SUBROUTINE(print_plan, plan *const *self) {
    FFTW(print_plan)(*self);
    fflush(stdout);
}
