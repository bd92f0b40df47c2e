/* Compiles CUDA source at run time. */
#ifndef WEFFT_BENCH_PIPELINES_NVRTC_H
#define WEFFT_BENCH_PIPELINES_NVRTC_H

#include "message.h"

/* Makes a cubin, which the caller frees, for an architecture such as 90. wefft must have opened a
 * CUDA device or target: that loads NVRTC from wherever it is. */
bool bench_compile_cuda(const char *source, int architecture, int driver_major, char **cubin,
                        message *error);

#endif
