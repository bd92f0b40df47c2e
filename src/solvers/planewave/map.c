/* Copies a caller's map, and finds the entries that lie outside the cube or share a cell. */
#include "solvers/planewave/map.h"

#include "api/tagged.h"
#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int32_t cell_count(const wf_map *map) {
    return map->shape[WF_X] * map->shape[WF_Y] * map->shape[WF_Z];
}

static wefft_status read_shape(const wefft_planewave_map *given, wf_map *map) {
    if (given->rank < 0 || given->rank > WF_CUBE_RANK)
        return WF_INVALID("map.rank is %d, and must be from 1 to %d", given->rank, WF_CUBE_RANK);
    map->rank = given->rank ? given->rank : WF_CUBE_RANK;
    for (int axis = 0; axis < map->rank; axis++) {
        int64_t length = given->shape[axis];
        if (length < 1)
            return WF_INVALID("map.shape[%d] is %lld, and must be positive", axis,
                              (long long)length);
        if (length > INT32_MAX / cell_count(map))
            return WF_INVALID("map.shape overflows at axis %d: a cube has under 2^31 points", axis);
        map->shape[WF_CUBE_RANK - map->rank + axis] = (int32_t)length;
    }
    return WEFFT_OK;
}

static wefft_status copy_cells(const wf_map *map, const int32_t *given, const char *field,
                               int32_t **copy) {
    for (int32_t i = 0; i < map->count; i++)
        if (given[i] < 0 || given[i] >= cell_count(map))
            return WF_INVALID("map.%s[%d] is %d, which is outside the cube of %d points", field, i,
                              given[i], cell_count(map));
    size_t bytes = (size_t)map->count * sizeof *given;
    *copy = malloc(bytes);
    if (!*copy)
        return WF_OUT_OF_HOST_MEMORY();
    memcpy(*copy, given, bytes);
    return WEFFT_OK;
}

/* Returns whether the cell was marked already. */
static bool mark(uint8_t *marks, int32_t cell) {
    bool marked = marks[cell / 8] >> cell % 8 & 1;
    marks[cell / 8] |= (uint8_t)(1 << cell % 8);
    return marked;
}

static int32_t position_of(const wf_map *map, const int32_t *cells, int32_t cell) {
    for (int32_t i = 0; i < map->count; i++)
        if (cells[i] == cell)
            return i;
    return -1;
}

static void describe_clash(wf_map *map, const char *field, int32_t position, int32_t cell) {
    int32_t in_index = position_of(map, map->index, cell);
    snprintf(map->clash, sizeof map->clash, "map.%s[%d] and map.%s[%d] are both %d",
             in_index >= 0 ? "index" : "mirror",
             in_index >= 0 ? in_index : position_of(map, map->mirror, cell), field, position, cell);
}

static wefft_status find_clash(wf_map *map) {
    uint8_t *marks = calloc((size_t)cell_count(map) / 8 + 1, 1);
    if (!marks)
        return WF_OUT_OF_HOST_MEMORY();
    for (int32_t i = 0; i < map->count && !map->clash[0]; i++)
        if (mark(marks, map->index[i]))
            describe_clash(map, "index", i, map->index[i]);
    map->index_repeats = map->clash[0];
    for (int32_t i = 0; map->mirror && i < map->count && !map->clash[0]; i++)
        if (map->mirror[i] != map->index[i] && mark(marks, map->mirror[i]))
            describe_clash(map, "mirror", i, map->mirror[i]);
    free(marks);
    return WEFFT_OK;
}

wefft_status wf_map_read(const wefft_planewave_map *given, wf_map *map) {
    *map = (wf_map){.shape = {1, 1, 1}};
    wefft_planewave_map known;
    WF_TRY(wf_read_tagged(given, &known, sizeof known, "map", "WEFFT_PLANEWAVE_MAP_INIT"));
    WF_TRY(read_shape(&known, map));
    if (known.count < 0 || known.count > INT32_MAX)
        return WF_INVALID("map.count is %lld, and must be from 0 to 2^31-1",
                          (long long)known.count);
    map->count = (int32_t)known.count;
    if (map->count == 0)
        return WEFFT_OK;
    if (!known.index)
        return WF_INVALID("map.index is NULL, but map.count is %d", map->count);
    WF_TRY(copy_cells(map, known.index, "index", &map->index));
    if (known.mirror)
        WF_TRY(copy_cells(map, known.mirror, "mirror", &map->mirror));
    return find_clash(map);
}

void wf_map_free(wf_map *map) {
    free(map->index);
    free(map->mirror);
}
