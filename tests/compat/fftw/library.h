/* Loads the real FFTW and the drop-in side by side. Calls are typed by FFTW's own header. */
#ifndef WEFFT_TESTS_COMPAT_FFTW_LIBRARY_H
#define WEFFT_TESTS_COMPAT_FFTW_LIBRARY_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fftw3.h>
#include <float.h>

#ifdef SINGLE_PRECISION
typedef float real;
#define FFTW(name) fftwf_##name
#define PREFIX "fftwf_"
#define FORTRAN_PREFIX "sfftw_"
#define LIBRARY "libfftw3f"
#define ROUNDOFF (FLT_EPSILON / 2)
#else
typedef double real;
#define FFTW(name) fftw_##name
#define PREFIX "fftw_"
#define FORTRAN_PREFIX "dfftw_"
#define LIBRARY "libfftw3"
#define ROUNDOFF (DBL_EPSILON / 2)
#endif

/* Ends the program if it cannot. Load the real one first, or its name would find the drop-in. */
void *open_library(const char *file);

typedef void any_function(void);
any_function *find_function(void *library, const char *name);

#define API(library, name) ((__typeof__(&FFTW(name)))find_function(library, PREFIX #name))

/* A Fortran subroutine takes only addresses, and never sees those beyond its own. */
enum { MAX_ARGUMENTS = 16 };
void call_fortran(void *library, const char *name, const void *const arguments[MAX_ARGUMENTS]);

#define FORTRAN(library, name, ...)                                                                \
    call_fortran(library, name, (const void *[MAX_ARGUMENTS]){__VA_ARGS__})

#endif
