/* Failing in cuFFT's way: with a code, and the reason in the log. */
#ifndef WEFFT_COMPAT_CUFFT_RESULT_H
#define WEFFT_COMPAT_CUFFT_RESULT_H

#include "common/log.h"
#include "cufft/types.h"

#define LAYER "cufft"

#define REFUSE(result, ...) (compat_log(LAYER, __VA_ARGS__), (result))

#define TRY(call)                                                                                  \
    do {                                                                                           \
        cufftResult tried = (call);                                                                \
        if (tried != CUFFT_SUCCESS)                                                                \
            return tried;                                                                          \
    } while (0)

#endif
