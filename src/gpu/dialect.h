/* The source text that differs between GPU languages. */
#ifndef WF_GPU_DIALECT_H
#define WF_GPU_DIALECT_H

#include "gpu/launch.h"

struct wf_dialect {
    /* Defines the type `wide`, a 64-bit integer, and these macros:
     *   KERNEL(threads, resident)   what goes before the kernel's name
     *   FUNCTION                    what goes before a helper's type
     *   GLOBAL, LOCAL, RESTRICT     pointer qualifiers
     *   DECLARE_TILE(points)        declares `real2 tile[]` in local memory
     *   THREAD, BLOCK, BARRIER()
     *   FLOAT_BITS(x), BITS_FLOAT(x)
     * The types `real` and `real2` are defined after it. */
    const char *prelude;
    const char *fp64; /* what using doubles takes */
    const char *half; /* defines widen() and narrow() for IEEE binary16 held in a ushort */
    /* Defines CLUSTER_BARRIER(), CLUSTER_MEETING(), which orders no memory, and remote_load() and
     * remote_store() on another block's tile. NULL if the language has no clusters. */
    const char *clusters;
};

#endif
