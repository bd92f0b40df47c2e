/* Opens a HIP device as a wf_cuda, so that cuda.c drives it. */
#ifndef WF_GPU_DRIVERS_HIP_CONTEXT_H
#define WF_GPU_DRIVERS_HIP_CONTEXT_H

#include "gpu/drivers/cuda_context.h"

/* As in wf_driver. wf_cuda_close closes them. */
wefft_status wf_hip_open(int index, bool gpus_only, wf_gpu **gpu);
wefft_status wf_hip_adopt(void *context, void *device, wf_gpu **gpu);
wefft_status wf_hip_open_target(const char *architecture, wf_gpu **gpu);

#endif
