/* A launch list made ready on a GPU: its kernels loaded and its tables uploaded. */
#ifndef WF_RUNTIME_PROGRAM_H
#define WF_RUNTIME_PROGRAM_H

#include "gpu/drivers/driver.h"

typedef struct wf_gpu_program wf_gpu_program;

/* `precision` and `scale` are the pass list's. The program keeps no pointer into `launches`, and
 * the GPU must outlive it. If a compiled kernel cannot run in its launch's shape, the status is
 * WEFFT_ERROR_UNSUPPORTED and `fit` says what to shrink; otherwise `fit` is WF_FITS. */
wefft_status wf_gpu_program_create(wf_gpu *gpu, const wf_launch_list *launches,
                                   wefft_precision precision, double scale,
                                   wf_gpu_program **program, wf_fit *fit);

/* Work may be in flight. NULL is ignored. */
void wf_gpu_program_destroy(wf_gpu_program *program);

/* Whether a kernel keeps values on its stack that more registers could have held. */
bool wf_gpu_program_spills(const wf_gpu_program *program);

/* Enqueues every launch. It does not check the buffers. */
wefft_status wf_gpu_program_run(const wf_gpu_program *program, const wf_run *run);

/* For timing: only the launches that end with one of these passes. */
wefft_status wf_gpu_program_run_passes(const wf_gpu_program *program, int first, int last,
                                       const wf_run *run);

/* Describes the launches whose last pass is `pass`. */
void wf_gpu_program_describe(const wf_gpu_program *program, int pass, wf_writer *out);

void wf_gpu_program_write_source(const wf_gpu_program *program, wf_writer *out);

#endif
