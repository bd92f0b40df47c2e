/* The table from cuFFT's integer handles to plans, for any number of threads. */
#ifndef WEFFT_COMPAT_CUFFT_HANDLES_H
#define WEFFT_COMPAT_CUFFT_HANDLES_H

#include "cufft/plan.h"

cufftResult handle_add(cufft_plan *plan, cufftHandle *handle);
cufftResult handle_find(cufftHandle handle, cufft_plan **plan);
cufftResult handle_remove(cufftHandle handle, cufft_plan **plan);

/* Like handle_find, but it refuses a plan that has not been made. */
cufftResult handle_find_made(cufftHandle handle, cufft_plan **plan);

#endif
