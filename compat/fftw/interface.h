/* The names and numbers of FFTW's binary interface, in the precision that is being compiled. */
#ifndef WEFFT_COMPAT_FFTW_INTERFACE_H
#define WEFFT_COMPAT_FFTW_INTERFACE_H

#include <stddef.h>
#include <wefft/wefft.h>

#ifdef SINGLE_PRECISION
typedef float real;
#define PRECISION WEFFT_F32
#define PREFIX "fftwf_"
#define FFTW(name) fftwf_##name
#define FORTRAN_PREFIX "sfftw_"
#define FORTRAN_NAME(name, suffix) sfftw_##name##suffix
#else
typedef double real;
#define PRECISION WEFFT_F64
#define PREFIX "fftw_"
#define FFTW(name) fftw_##name
#define FORTRAN_PREFIX "dfftw_"
#define FORTRAN_NAME(name, suffix) dfftw_##name##suffix
#endif

/* Starts the definition of an exported function. Programs get its prototype from fftw3.h. */
#define ENTRY(result, name, ...)                                                                   \
    WEFFT_API result FFTW(name)(__VA_ARGS__);                                                      \
    result FFTW(name)(__VA_ARGS__)

/* The same for a Fortran subroutine, whose name compilers end with one underscore or with two. */
#define SUBROUTINE(name, ...)                                                                      \
    WEFFT_API void FORTRAN_NAME(name, _)(__VA_ARGS__);                                             \
    WEFFT_API void FORTRAN_NAME(name, __)(__VA_ARGS__)                                             \
        __attribute__((alias(FORTRAN_PREFIX #name "_")));                                          \
    void FORTRAN_NAME(name, _)(__VA_ARGS__)

/* The planner flags that matter here. The others steer a search that wefft does not make. */
enum { DESTROY_INPUT = 1 << 0, PRESERVE_INPUT = 1 << 4, WISDOM_ONLY = 1 << 21 };

typedef enum r2r_kind {
    R2HC,
    HC2R,
    DHT,
    REDFT00,
    REDFT01,
    REDFT10,
    REDFT11,
    RODFT00,
    RODFT01,
    RODFT10,
    RODFT11,
    R2R_KIND_COUNT
} r2r_kind;

/* An axis of the guru64 interface. Strides count complex values where they are interleaved. */
typedef struct axis {
    ptrdiff_t length, in_stride, out_stride;
} axis;

/* An axis of the guru interface. */
typedef struct int_axis {
    int length, in_stride, out_stride;
} int_axis;

#endif
