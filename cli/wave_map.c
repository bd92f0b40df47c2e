/* Sorts the cells by counting, since |G|^2 is a small integer. */
#include "wave_map.h"

#include "min_max.h"

#include <stdlib.h>

static int64_t squared_frequency(int64_t index, int64_t length) {
    int64_t frequency = min64(index, length - index);
    return frequency * frequency;
}

static int64_t largest_square(const int64_t shape[3], wave_cutoff cutoff) {
    int64_t shortest = min64(shape[0], min64(shape[1], shape[2]));
    if (cutoff == WAVES_SPHERE)
        return shortest * shortest / 16;
    return (shape[0] * shape[0] + shape[1] * shape[1] + shape[2] * shape[2]) / 4;
}

/* Counts the cells with |G|^2 up to `limit`. If given, next[|G|^2] is advanced for each, and says
 * where in `map` it goes. */
static int64_t visit_cells(const int64_t shape[3], int64_t limit, int32_t *next, int32_t *map) {
    int64_t count = 0;
    for (int64_t row = 0; row < shape[0] * shape[1]; row++) {
        int64_t of_row = squared_frequency(row / shape[1], shape[0]) +
                         squared_frequency(row % shape[1], shape[1]);
        for (int64_t z = 0; of_row <= limit && z < shape[2]; z++) {
            int64_t square = of_row + squared_frequency(z, shape[2]);
            if (square > limit)
                continue;
            count++;
            int32_t place = next ? next[square]++ : 0;
            if (map)
                map[place] = (int32_t)(row * shape[2] + z);
        }
    }
    return count;
}

int64_t wave_map_length(const int64_t shape[3], wave_cutoff cutoff) {
    if (cutoff == WAVES_WHOLE_CUBE)
        return shape[0] * shape[1] * shape[2];
    return visit_cells(shape, largest_square(shape, cutoff), NULL, NULL);
}

int32_t *wave_map_create(const int64_t shape[3], wave_cutoff cutoff) {
    int64_t limit = largest_square(shape, cutoff);
    int32_t *starts = calloc((size_t)limit + 2, sizeof *starts);
    if (!starts)
        return NULL;
    int64_t count = visit_cells(shape, limit, starts + 1, NULL);
    for (int64_t square = 0; square < limit; square++)
        starts[square + 1] += starts[square];
    int32_t *map = malloc((size_t)max64(count, 1) * sizeof *map);
    if (map)
        visit_cells(shape, limit, starts, map);
    free(starts);
    return map;
}
