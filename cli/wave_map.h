/* The maps of plane-wave codes: the offsets of a cube's cells, in order of |G|^2. */
#ifndef WEFFT_CLI_WAVE_MAP_H
#define WEFFT_CLI_WAVE_MAP_H

#include <stdint.h>

/* The sort keeps a counter for every value of |G|^2, and a basis takes no longer list. */
enum { WAVE_MAP_MAX_LENGTH = 4096, WAVE_MAP_MAX_POINTS = (1 << 30) - 1 };

typedef enum wave_cutoff {
    WAVES_WHOLE_CUBE,
    WAVES_SPHERE /* its radius is a quarter of the shortest side */
} wave_cutoff;

int64_t wave_map_length(const int64_t shape[3], wave_cutoff cutoff);

/* The caller frees it. NULL if memory ran out. */
int32_t *wave_map_create(const int64_t shape[3], wave_cutoff cutoff);

#endif
