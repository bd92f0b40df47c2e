/* What a test can set and see in the stand-in for the CUDA driver. */
#ifndef WEFFT_TESTS_COMPAT_CUFFT_MOCK_CUDA_H
#define WEFFT_TESTS_COMPAT_CUFFT_MOCK_CUDA_H

#include <stdatomic.h>
#include <stdbool.h>
#include <wefft/wefft.h>

typedef struct mock_state {
    atomic_int adoptions, plans_made, live_buffers;
    bool out_of_memory;
    unsigned long long primary_id; /* a new value stands for cudaDeviceReset */
} mock_state;

extern mock_state mock;

/* The arguments of this thread's latest execution. */
const wefft_args *mock_last_execution(void);

#endif
