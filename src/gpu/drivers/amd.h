/* AMD's architectures, for named targets. */
#ifndef WF_GPU_DRIVERS_AMD_H
#define WF_GPU_DRIVERS_AMD_H

#include "plan/limits.h"

/* An architecture is a name such as "gfx90a", which features may follow: "gfx90a:xnack-". */

#define WF_AMD_TARGET_NAMES "gfx906, gfx908, gfx90a, gfx942, gfx1030, gfx1100 and gfx1101"

enum { WF_AMD_LOCAL_BYTES = 64 << 10, WF_AMD_USUAL_CACHE_BYTES = 4 << 20 };

/* The limits of the architecture's best-known card. False for an unknown one. */
bool wf_amd_limits(const char *architecture, wf_limits *limits);

/* The first ROCm that compiles for it, as 100 major + minor; 0 for an unknown one. */
int wf_amd_first_rocm(const char *architecture);

#endif
