/* The table of NVIDIA's architectures. */
#include "gpu/drivers/nvidia.h"

#include <stddef.h>

typedef struct card {
    int architecture, block_kib, processor_kib, processors, cache_mib;
} card;

static const card CARDS[] = {
    {75, 64, 64, 40, 4},       /* T4 */
    {80, 163, 164, 108, 40},   /* A100 */
    {86, 99, 100, 84, 6},      /* A40 */
    {89, 99, 100, 128, 72},    /* RTX 4090 */
    {90, 227, 228, 132, 50},   /* H100 SXM */
    {100, 227, 228, 148, 126}, /* B200 */
    {120, 99, 100, 170, 96},   /* RTX 5090 */
};

int wf_nvidia_cluster(int architecture) {
    if (architecture < 90)
        return 1;
    return architecture < 100 ? 16 : 8;
}

int64_t wf_nvidia_chain_bytes(const wf_limits *limits) {
    /* Besides an item, the cache must hold the tiles of all the blocks that are running. */
    bool has_room = 2 * limits->cache_bytes >= 3 * limits->processor_bytes * limits->processors;
    return has_room ? limits->cache_bytes / 3 : 0;
}

bool wf_nvidia_limits(int architecture, wf_limits *limits) {
    for (size_t i = 0; i < sizeof CARDS / sizeof *CARDS; i++) {
        if (CARDS[i].architecture != architecture)
            continue;
        *limits = (wf_limits){.tile_bytes = (int64_t)CARDS[i].block_kib << 10,
                              .fp64 = true,
                              .threads = 1024,
                              .lanes = 32,
                              .processors = CARDS[i].processors,
                              .processor_bytes = (int64_t)CARDS[i].processor_kib << 10,
                              .cache_bytes = (int64_t)CARDS[i].cache_mib << 20,
                              .cluster = wf_nvidia_cluster(architecture),
                              .early_launch = architecture >= 90,
                              .prefetch = true};
        limits->chain_bytes = wf_nvidia_chain_bytes(limits);
        return true;
    }
    return false;
}
