/* The FFTW drop-in's plans, in double precision and on four threads. */
#include "fftw/interface.h"
#include "stress/subject.h"

#include <pthread.h>

/* As in fftw3.h, which a GPU host may lack. */
typedef struct plan *fftw_plan;
#define MANY int, const int *, int, double *, const int *, int, int, double *, const int *, int, int
fftw_plan fftw_plan_many_dft(MANY, int sign, unsigned flags);
fftw_plan fftw_plan_many_dft_r2c(MANY, unsigned flags);
fftw_plan fftw_plan_many_r2r(MANY, const int *kinds, unsigned flags);
void fftw_execute_dft(fftw_plan plan, double *in, double *out);
void fftw_execute_dft_r2c(fftw_plan plan, double *in, double *out);
void fftw_execute_r2r(fftw_plan plan, double *in, double *out);
void fftw_destroy_plan(fftw_plan plan);
void fftw_plan_with_nthreads(int count);

static void use_four_threads(void) {
    fftw_plan_with_nthreads(4);
}

static wefft_status create(const scene *where, void **plan) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static double in[1], out[1]; /* planning touches neither */
    pthread_once(&once, use_four_threads);
    int count = (int)where->shape[0], n[] = {(int)where->shape[1], (int)where->shape[2]};
    int points = n[0] * n[1], kind = where->subject->kind;
    const int *kinds = kind == WEFFT_R2R ? (int[]){RODFT11, REDFT10} : (int[]){DHT, R2HC};
    if (kind == WEFFT_C2C)
        *plan = fftw_plan_many_dft(2, n, count, in, NULL, 1, points, out, NULL, 1, points, -1, 0);
    else if (kind == WEFFT_R2C)
        *plan = fftw_plan_many_dft_r2c(2, n, count, in, NULL, 1, points, out, NULL, 1,
                                       n[0] * (n[1] / 2 + 1), 0);
    else
        *plan =
            fftw_plan_many_r2r(2, n, count, in, NULL, 1, points, out, NULL, 1, points, kinds, 0);
    return foreign_status(*plan);
}

static wefft_status execute(const scene *where, void *plan, wefft_args args, wefft_buffer spare) {
    (void)spare;
    if (where->subject->kind == WEFFT_C2C)
        fftw_execute_dft(plan, args.in.handle, args.out.handle);
    else if (where->subject->kind == WEFFT_R2C)
        fftw_execute_dft_r2c(plan, args.in.handle, args.out.handle);
    else
        fftw_execute_r2r(plan, args.in.handle, args.out.handle);
    return WEFFT_OK;
}

static void destroy(void *plan) {
    fftw_destroy_plan(plan);
}

static const subject_calls CALLS = {create, execute, destroy, .is_foreign = true};

const subject SUBJECTS[] = {
    {"prime", &CALLS, WEFFT_C2C, WEFFT_F64, .shapes = {{2, 1, 97}, {1, 1, 50021}}},
    {"r2c", &CALLS, WEFFT_R2C, WEFFT_F64, .shapes = {{2, 4, 30}, {16, 97, 60}}},
    {"cosines", &CALLS, WEFFT_R2R, WEFFT_F64, .shapes = {{2, 6, 8}, {2, 200, 256}}},
    {"halfcomplex", &CALLS, NO_NATIVE_KIND, WEFFT_F64, .shapes = {{2, 6, 9}, {2, 200, 256}}},
    {0}};
