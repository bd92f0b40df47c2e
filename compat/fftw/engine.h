/* The two ways to compute a problem: as one wefft plan, or one r2r axis after another. */
#ifndef WEFFT_COMPAT_FFTW_ENGINE_H
#define WEFFT_COMPAT_FFTW_ENGINE_H

#include "problem.h"

typedef struct engine {
    /* Gives the engine's state, or logs the cause and gives NULL. */
    void *(*create)(const problem *whole, bool in_place, wefft_device *device,
                    size_t *workspace_bytes);
    wefft_status (*run)(const void *state, const arrays *data, void *workspace,
                        size_t workspace_bytes);
    void (*destroy)(void *state);
} engine;

extern const engine dft_engine, r2r_engine;

#endif
