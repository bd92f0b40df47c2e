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

wf_constant *wf_constant_hold(wf_constant *constant);

/* NULL is ignored. */
void wf_constant_release(wf_constant *constant);

#endif
