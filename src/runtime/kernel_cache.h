/* A launch's kernel and its tables, shared between plans. Each is given back by wf_cache_release.
 */
#ifndef WF_RUNTIME_KERNEL_CACHE_H
#define WF_RUNTIME_KERNEL_CACHE_H

#include "runtime/memory_cache.h"

/* The entry's value is a wf_kernel: from memory, from the disk, from the thread that is compiling
 * it, or compiled here. No lock is held during a compilation. */
wefft_status wf_kernel_acquire(wf_gpu *gpu, const wf_launch *launch, wf_cached **kernel);

/* The same, but it gives NULL rather than compile or wait. */
wefft_status wf_kernel_find(wf_gpu *gpu, const wf_launch *launch, wf_cached **kernel);

const char *wf_kernel_source(const wf_cached *kernel);

/* Tables are their own key, so larger ones would cost too much host memory. */
enum { WF_MOST_SHARED_TABLE_BYTES = 2 << 20 };

/* The entry's value is the handle of the launch's tables on the device. */
wefft_status wf_tables_acquire(wf_gpu *gpu, const wf_launch *launch, wf_cached **tables);

#endif
