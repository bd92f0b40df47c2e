/* The rest of cuFFT's symbols, so that programs which import them still load. */
#include "cufft/result.h"

/* No argument is read, and the caller clears them away, so one signature serves for all. */
#define UNSUPPORTED(name)                                                                          \
    WEFFT_API cufftResult name(void);                                                              \
    cufftResult name(void) {                                                                       \
        return REFUSE(CUFFT_NOT_SUPPORTED, "%s is not supported", __func__);                       \
    }

/* Several GPUs */
UNSUPPORTED(cufftXtSetGPUs)
UNSUPPORTED(cufftXtMalloc)
UNSUPPORTED(cufftXtMemcpy)
UNSUPPORTED(cufftXtFree)
UNSUPPORTED(cufftXtSetWorkArea)
UNSUPPORTED(cufftXtQueryPlan)
UNSUPPORTED(cufftXtExecDescriptor)
UNSUPPORTED(cufftXtExecDescriptorC2C)
UNSUPPORTED(cufftXtExecDescriptorR2C)
UNSUPPORTED(cufftXtExecDescriptorC2R)
UNSUPPORTED(cufftXtExecDescriptorZ2Z)
UNSUPPORTED(cufftXtExecDescriptorD2Z)
UNSUPPORTED(cufftXtExecDescriptorZ2D)

/* Callbacks */
UNSUPPORTED(cufftXtSetCallback)
UNSUPPORTED(cufftXtSetJITCallback)
UNSUPPORTED(cufftXtClearCallback)
UNSUPPORTED(cufftXtSetCallbackSharedSize)

/* A limit on the work area */
UNSUPPORTED(cufftXtSetWorkAreaPolicy)

/* Exported by cuFFT, but not in its headers */
UNSUPPORTED(cufftDebug)
UNSUPPORTED(cufftXtMakePlanGuru64)
