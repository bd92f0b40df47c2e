/* Finds the device on which a new plan runs. */
#ifndef WEFFT_COMPAT_CUFFT_DEVICE_H
#define WEFFT_COMPAT_CUFFT_DEVICE_H

#include "cufft/types.h"

#include <wefft/wefft.h>

/* The device of this thread's CUDA context. It is never closed. */
cufftResult current_device(wefft_device **device);

#endif
