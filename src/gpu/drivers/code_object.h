/* Reads what a compiled kernel needs from its ELF image, so that no card is needed to tell. */
#ifndef WF_GPU_DRIVERS_CODE_OBJECT_H
#define WF_GPU_DRIVERS_CODE_OBJECT_H

#include "base/bytes.h"

typedef struct wf_kernel_needs {
    int registers, stack_bytes; /* per thread */
    int fixed_local_bytes;      /* besides those that a launch gives; read from AMD's only */
} wf_kernel_needs;

/* For a cubin or an AMD code object with one kernel. False for anything else, such as PTX. */
bool wf_inspect_code_object(wf_slice image, wf_kernel_needs *needs);

#endif
