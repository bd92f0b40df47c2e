/* The two ways in which a pipeline is raced. Both need the problem's fixture. */
#ifndef WEFFT_BENCH_PIPELINES_CONTENDERS_H
#define WEFFT_BENCH_PIPELINES_CONTENDERS_H

#include "peer.h"

/* wefft's solvers. */
extern const bench_peer bench_fused_peer;

/* The transforms of the problem's `library`, with helper kernels between them. */
extern const bench_peer bench_unfused_peer;

#endif
