/* The contenders that are built in. */
#ifndef WEFFT_BENCH_PEERS_PEERS_H
#define WEFFT_BENCH_PEERS_PEERS_H

#include "peer.h"

extern const bench_peer bench_wefft_peer, bench_copy_peer;
extern const bench_peer bench_cufft_peer, bench_cufft_dropin_peer, bench_mkl_peer;
extern const bench_peer bench_fftw_peer, bench_fftw_dropin_peer;

#endif
