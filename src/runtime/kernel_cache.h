/* Compiled kernels, shared by the plans of one context and kept for a while after the last. */
#ifndef WF_RUNTIME_KERNEL_CACHE_H
#define WF_RUNTIME_KERNEL_CACHE_H

#include "gpu/drivers/driver.h"

/* The most that kernels with no plan may hold: some hundreds of them, each worth a compilation. */
#define WF_IDLE_KERNEL_BYTES (INT64_C(64) << 20)

typedef struct wf_cached_kernel {
    wf_kernel *kernel; /* NULL while it is being compiled */
    char *source;
} wf_cached_kernel;

/* Sets gpu->kernels, to the cache of any other open GPU with the same identity. */
wefft_status wf_kernel_cache_attach(wf_gpu *gpu);

/* The last GPU to leave a cache unloads its kernels, all of which must have been released. */
void wf_kernel_cache_detach(wf_gpu *gpu);

/* Finds the launch's kernel, waits for the thread that is compiling it, or compiles it. No lock is
 * held during a compilation. */
wefft_status wf_kernel_acquire(wf_gpu *gpu, const wf_launch *launch, wf_cached_kernel **kernel);
void wf_kernel_release(wf_gpu *gpu, wf_cached_kernel *kernel);

#endif
