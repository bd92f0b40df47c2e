/* The table of AMD's architectures. */
#include "gpu/drivers/amd.h"

#include <string.h>

typedef struct card {
    const char *architecture;
    int first_rocm, lanes, processors, cache_mib;
} card;

/* HIP counts a Radeon's compute units in pairs. */
static const card CARDS[] = {
    {"gfx906", 500, 64, 60, 4},  /* MI50 */
    {"gfx908", 500, 64, 120, 8}, /* MI100 */
    {"gfx90a", 500, 64, 110, 8}, /* half of an MI250X */
    {"gfx942", 600, 64, 304, 4}, /* MI300X */
    {"gfx1030", 500, 32, 40, 4}, /* RX 6900 XT */
    {"gfx1100", 505, 32, 48, 6}, /* RX 7900 XTX */
    {"gfx1101", 505, 32, 30, 4}, /* RX 7800 XT */
};

static const card *find_card(const char *architecture) {
    size_t length = strcspn(architecture, ":");
    for (size_t i = 0; i < sizeof CARDS / sizeof *CARDS; i++)
        if (strlen(CARDS[i].architecture) == length &&
            strncmp(CARDS[i].architecture, architecture, length) == 0)
            return &CARDS[i];
    return NULL;
}

bool wf_amd_limits(const char *architecture, wf_limits *limits) {
    const card *found = find_card(architecture);
    if (found)
        *limits = (wf_limits){.tile_bytes = WF_AMD_LOCAL_BYTES,
                              .fp64 = true,
                              .threads = 1024,
                              .lanes = found->lanes,
                              .processors = found->processors,
                              .processor_bytes = WF_AMD_LOCAL_BYTES,
                              .cache_bytes = (int64_t)found->cache_mib << 20,
                              .cluster = 1};
    return found;
}

int wf_amd_first_rocm(const char *architecture) {
    const card *found = find_card(architecture);
    return found ? found->first_rocm : 0;
}
