/* WEFFT_LIMITS, with which tests reach the multi-pass routes at tiny sizes. */
#ifndef WF_API_LIMIT_OVERRIDES_H
#define WF_API_LIMIT_OVERRIDES_H

#include "plan/limits.h"

#include <wefft/wefft.h>

/* Applies a list such as "tile_bytes=512,threads=64", which may be NULL. It only ever lowers. */
wefft_status wf_shrink_limits(const char *list, wf_limits *limits);

#endif
