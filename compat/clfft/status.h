/* Failing in clFFT's way: with a code, and the reason in the log. */
#ifndef WEFFT_COMPAT_CLFFT_STATUS_H
#define WEFFT_COMPAT_CLFFT_STATUS_H

#include "clfft/types.h"
#include "common/log.h"

#include <stdbool.h>

#define LAYER "clfft"

#define REFUSE(status, ...) (compat_log(LAYER, __VA_ARGS__), (status))

#define TRY(call)                                                                                  \
    do {                                                                                           \
        clfftStatus tried = (call);                                                                \
        if (tried != CLFFT_SUCCESS)                                                                \
            return tried;                                                                          \
    } while (0)

static inline clfftStatus require_pointers(bool all_given) {
    return all_given ? CLFFT_SUCCESS : REFUSE(CLFFT_INVALID_HOST_PTR, "a pointer is NULL");
}

static inline clfftStatus status_of(wefft_status status) {
    switch (status) {
    case WEFFT_OK:
        return CLFFT_SUCCESS;
    case WEFFT_ERROR_INVALID:
        return CLFFT_INVALID_ARG_VALUE;
    case WEFFT_ERROR_UNSUPPORTED:
        return CLFFT_NOTIMPLEMENTED;
    case WEFFT_ERROR_NO_DEVICE:
        return CLFFT_DEVICE_NOT_AVAILABLE;
    case WEFFT_ERROR_OUT_OF_MEMORY:
        return CLFFT_MEM_OBJECT_ALLOCATION_FAILURE;
    case WEFFT_ERROR_COMPILE:
        return CLFFT_BUILD_PROGRAM_FAILURE;
    default:
        return CLFFT_OUT_OF_RESOURCES;
    }
}

/* For the calls into wefft that do not log their own failure. */
static inline clfftStatus logged_status_of(wefft_status status) {
    return status == WEFFT_OK ? CLFFT_SUCCESS : REFUSE(status_of(status), "%s", wefft_last_error());
}

#endif
