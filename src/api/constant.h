/* An array that the library keeps on a device, for all the plans that hold it. */
#ifndef WF_API_CONSTANT_H
#define WF_API_CONSTANT_H

#include <stdatomic.h>
#include <wefft/wefft.h>

typedef struct wf_constant {
    atomic_int holders;
    wefft_device *device;
    wefft_buffer buffer; /* aligned for any access; empty on a named target */
} wf_constant;

/* `contents` lies in host memory, and is visible to every queue on return. If it is NULL the caller
 * fills the buffer, and waits for that, before any plan uses it. NULL is the CPU. */
wefft_status wf_constant_create(wefft_device *device, const void *contents, int64_t bytes,
                                wf_constant **constant);

/* Zeroed host memory for the contents, if there can be room for it and for the CPU's copy.
 * `purpose` names it in the refusal. The caller frees it. */
wefft_status wf_constant_draft(wefft_device *device, int64_t bytes, const char *purpose,
                               void **draft);

/* For filling the contents, in f32 or f64, with one rounding. */
static inline void wf_set_real(void *reals, wefft_precision precision, int64_t i,
                               long double value) {
    if (precision == WEFFT_F64)
        ((double *)reals)[i] = (double)value;
    else
        ((float *)reals)[i] = (float)value;
}

wf_constant *wf_constant_hold(wf_constant *constant);

/* NULL is ignored. */
void wf_constant_release(wf_constant *constant);

#endif
