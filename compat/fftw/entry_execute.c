/* The entry points that run and destroy plans. */
#include "plan.h"

ENTRY(void, execute, plan *self) {
    plan_run(self);
}

ENTRY(void, execute_dft, plan *self, real *in, real *out) {
    plan_run_on(self, &(arrays){in, out, NULL, NULL});
}

ENTRY(void, execute_dft_r2c, plan *self, real *in, real *out) {
    plan_run_on(self, &(arrays){in, out, NULL, NULL});
}

ENTRY(void, execute_dft_c2r, plan *self, real *in, real *out) {
    plan_run_on(self, &(arrays){in, out, NULL, NULL});
}

ENTRY(void, execute_r2r, plan *self, real *in, real *out) {
    plan_run_on(self, &(arrays){in, out, NULL, NULL});
}

ENTRY(void, execute_split_dft, plan *self, real *in, real *in_imag, real *out, real *out_imag) {
    plan_run_on(self, &(arrays){in, out, in_imag, out_imag});
}

ENTRY(void, execute_split_dft_r2c, plan *self, real *in, real *out, real *out_imag) {
    plan_run_on(self, &(arrays){in, out, NULL, out_imag});
}

ENTRY(void, execute_split_dft_c2r, plan *self, real *in, real *in_imag, real *out) {
    plan_run_on(self, &(arrays){in, out, in_imag, NULL});
}

ENTRY(void, destroy_plan, plan *self) {
    plan_destroy(self);
}

SUBROUTINE(execute, plan *const *self) {
    plan_run(*self);
}

SUBROUTINE(execute_dft, plan *const *self, real *in, real *out) {
    FFTW(execute_dft)(*self, in, out);
}

SUBROUTINE(execute_dft_r2c, plan *const *self, real *in, real *out) {
    FFTW(execute_dft_r2c)(*self, in, out);
}

SUBROUTINE(execute_dft_c2r, plan *const *self, real *in, real *out) {
    FFTW(execute_dft_c2r)(*self, in, out);
}

SUBROUTINE(execute_r2r, plan *const *self, real *in, real *out) {
    FFTW(execute_r2r)(*self, in, out);
}

SUBROUTINE(execute_split_dft, plan *const *self, real *in, real *in_imag, real *out,
           real *out_imag) {
    FFTW(execute_split_dft)(*self, in, in_imag, out, out_imag);
}

SUBROUTINE(execute_split_dft_r2c, plan *const *self, real *in, real *out, real *out_imag) {
    FFTW(execute_split_dft_r2c)(*self, in, out, out_imag);
}

SUBROUTINE(execute_split_dft_c2r, plan *const *self, real *in, real *in_imag, real *out) {
    FFTW(execute_split_dft_c2r)(*self, in, in_imag, out);
}

SUBROUTINE(destroy_plan, plan *const *self) {
    plan_destroy(*self);
}
