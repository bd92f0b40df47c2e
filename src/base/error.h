/* The per-thread error message, and the early return that passes a failure on. */
#ifndef WF_BASE_ERROR_H
#define WF_BASE_ERROR_H

#include <wefft/wefft.h>

/* Replaces this thread's message. The arguments may include wefft_last_error(). */
void wf_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Sets the message and yields the status. A macro, so that analysers see the value. */
#define WF_FAIL(status, ...) (wf_set_error(__VA_ARGS__), (status))

#define WF_INVALID(...) WF_FAIL(WEFFT_ERROR_INVALID, __VA_ARGS__)
#define WF_UNSUPPORTED(...) WF_FAIL(WEFFT_ERROR_UNSUPPORTED, __VA_ARGS__)
#define WF_OUT_OF_HOST_MEMORY() WF_FAIL(WEFFT_ERROR_OUT_OF_MEMORY, "out of host memory")

#define WF_TRY(call)                                                                               \
    do {                                                                                           \
        wefft_status tried = (call);                                                               \
        if (tried != WEFFT_OK)                                                                     \
            return tried;                                                                          \
    } while (0)

#endif
