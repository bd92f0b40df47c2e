/* NVIDIA's architectures, for named targets and for what OpenCL does not report. */
#ifndef WF_GPU_DRIVERS_NVIDIA_H
#define WF_GPU_DRIVERS_NVIDIA_H

#include "plan/limits.h"

/* An architecture is ten times the compute capability: 90 for sm_90. */

#define WF_NVIDIA_TARGET_NAMES "sm_75, sm_80, sm_86, sm_89, sm_90, sm_100 and sm_120"

/* The limits of the architecture's best-known card under CUDA. False for an unknown one. */
bool wf_nvidia_limits(int architecture, wf_limits *limits);

/* The most blocks in a cluster. */
int wf_nvidia_cluster(int architecture);

/* The limits' chain_bytes, from their other fields. */
int64_t wf_nvidia_chain_bytes(const wf_limits *limits);

#endif
