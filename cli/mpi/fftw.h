/* FFTW-MPI as a peer, loaded at run time. It must be built for the same MPI. */
#ifndef WEFFT_CLI_MPI_FFTW_H
#define WEFFT_CLI_MPI_FFTW_H

#include "part.h"

typedef struct fftw_peer fftw_peer;

/* NULL on all ranks, with the reason, if it is missing or lacks the problem. Otherwise the two
 * parts get FFTW's boxes, strides and sizes. With `transposed`, the spectrum's first two axes swap.
 */
fftw_peer *fftw_peer_open(const wefft_problem *problem, bool transposed, part *in, part *out,
                          message *reason);

/* With FFTW_MEASURE, which overwrites the arrays. */
bool fftw_peer_plan(fftw_peer *peer, void *in, void *out, message *error);
void fftw_peer_execute(const fftw_peer *peer);
void fftw_peer_close(fftw_peer *peer);

#endif
