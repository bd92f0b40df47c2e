/* What the drop-in asks of OpenCL itself. A context is retained first, which loads the library. */
#ifndef WEFFT_COMPAT_CLFFT_OPENCL_H
#define WEFFT_COMPAT_CLFFT_OPENCL_H

#include "clfft/types.h"

#include <stdbool.h>

clfftStatus context_retain(cl_context context);
void context_release(cl_context context);

/* The local memory of the context's device that has the least. */
clfftStatus context_local_bytes(cl_context context, cl_ulong *bytes);

/* Refuses a queue of another context. */
clfftStatus queue_device(cl_command_queue queue, cl_context context, cl_device_id *device);

bool device_has_double(cl_device_id device);

clfftStatus buffer_bytes(cl_mem buffer, size_t *bytes);

#endif
