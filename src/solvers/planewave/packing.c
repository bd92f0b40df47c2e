/* Finds the cells that a map occupies, decides which to keep, and makes the tables of places. */
#include "solvers/planewave/packing.h"

#include "base/error.h"
#include "base/integer.h"

#include <stdlib.h>
#include <string.h>

typedef struct point {
    int32_t at[WF_CUBE_RANK];
} point;

/* Sticks cost a stage with a gather on each side, so they must spare a good part of the columns. */
static bool sticks_pay(int64_t sticks, int64_t columns) {
    return sticks > 0 && 3 * sticks <= 2 * columns;
}

static bool can_use_sticks(const wf_map *map, wf_packing_key key) {
    return key.transformed == (1U << WF_CUBE_RANK) - 1 && map->shape[WF_X] > 1;
}

/* Rows of many sticks start on cache lines, for at most an eighth more memory. */
static int32_t stick_pitch(int32_t sticks) {
    return sticks < 64 ? sticks : (int32_t)wf_round_up(sticks, 8);
}

static point point_of(const wf_map *map, int32_t cell) {
    int32_t row = cell / map->shape[WF_Z];
    return (point){{row / map->shape[WF_Y], row % map->shape[WF_Y], cell % map->shape[WF_Z]}};
}

/* -G, along the transformed axes. */
static point opposite_of(const wf_map *map, const wf_packing *packing, point g) {
    for (int axis = 0; axis < WF_CUBE_RANK; axis++)
        if ((packing->key.transformed >> axis & 1) && g.at[axis] > 0)
            g.at[axis] = map->shape[axis] - g.at[axis];
    return g;
}

static bool is_in_kept_half(const wf_packing *packing, point g) {
    return packing->halved < 0 || g.at[packing->halved] < packing->extents[packing->halved];
}

static point into_box(const wf_map *map, const wf_packing *packing, point g) {
    for (int axis = 0; axis < WF_CUBE_RANK; axis++) {
        int32_t shifted = g.at[axis] - packing->origin[axis];
        g.at[axis] = shifted < 0 ? shifted + map->shape[axis] : shifted;
    }
    return g;
}

static int32_t box_column(const wf_packing *packing, point in_box) {
    return in_box.at[WF_Y] * packing->extents[WF_Z] + in_box.at[WF_Z];
}

/* Of an occupied cell in the kept half. */
static int32_t place_of(const wf_map *map, const wf_packing *packing, point g) {
    point in_box = into_box(map, packing, g);
    int32_t column = box_column(packing, in_box);
    return in_box.at[WF_X] * packing->pitch +
           (packing->sticks ? packing->sticks[column] - 1 : column);
}

/* The occupied cells are those of the index, and then those of the mirror. */
static int64_t occupied_count(const wf_map *map, const wf_packing *packing) {
    return (int64_t)map->count * (packing->key.with_mirror ? 2 : 1);
}

static point occupied_point(const wf_map *map, int64_t i) {
    return point_of(map, i < map->count ? map->index[i] : map->mirror[i - map->count]);
}

/* Leaves out the longest cyclic run of empty planes. */
static wefft_status crop_axis(const wf_map *map, int axis, wf_packing *packing) {
    int32_t length = map->shape[axis];
    bool *occupied = calloc((size_t)length, sizeof *occupied);
    if (!occupied)
        return WF_OUT_OF_HOST_MEMORY();
    for (int64_t i = 0; i < occupied_count(map, packing); i++)
        occupied[occupied_point(map, i).at[axis]] = true;
    for (int32_t last = 0; last < length; last++) {
        if (!occupied[last])
            continue;
        int64_t gap = 0;
        while (!occupied[(last + gap + 1) % length])
            gap++;
        if (length - gap < packing->extents[axis]) {
            packing->extents[axis] = (int32_t)(length - gap);
            packing->origin[axis] = (int32_t)((last + gap + 1) % length);
        }
    }
    free(occupied);
    return WEFFT_OK;
}

static void mark_column(const wf_map *map, const wf_packing *packing, point g, int32_t *sticks) {
    if (is_in_kept_half(packing, g))
        sticks[box_column(packing, into_box(map, packing, g))] = 1;
}

static wefft_status choose_columns(const wf_map *map, int64_t uncropped_columns,
                                   wf_packing *packing) {
    int32_t *sticks = calloc((size_t)packing->columns, sizeof *sticks);
    if (!sticks)
        return WF_OUT_OF_HOST_MEMORY();
    for (int64_t i = 0; i < occupied_count(map, packing); i++) {
        point g = occupied_point(map, i);
        mark_column(map, packing, g, sticks);
        if (packing->key.real)
            mark_column(map, packing, opposite_of(map, packing, g), sticks);
    }
    int32_t count = 0;
    for (int32_t column = 0; column < packing->columns; column++)
        if (sticks[column])
            sticks[column] = ++count;
    if (!sticks_pay(count, uncropped_columns)) {
        free(sticks);
        return WEFFT_OK;
    }
    packing->sticks = sticks;
    packing->columns = count;
    packing->pitch = stick_pitch(count);
    return WEFFT_OK;
}

wefft_status wf_pack(const wf_map *map, wf_packing_key key, wf_packing *packing) {
    *packing = (wf_packing){.key = key, .halved = -1};
    int32_t *extents = packing->extents;
    for (int axis = 0; axis < WF_CUBE_RANK; axis++) {
        extents[axis] = map->shape[axis];
        if (key.real && (key.transformed >> axis & 1))
            packing->halved = axis;
    }
    if (packing->halved >= 0)
        extents[packing->halved] = extents[packing->halved] / 2 + 1;
    int32_t uncropped_columns = extents[WF_Y] * extents[WF_Z];
    for (int axis = 0; key.cropped && axis < WF_CUBE_RANK; axis++)
        WF_TRY(crop_axis(map, axis, packing));
    packing->columns = packing->pitch = extents[WF_Y] * extents[WF_Z];
    return can_use_sticks(map, key) ? choose_columns(map, uncropped_columns, packing) : WEFFT_OK;
}

void wf_packing_free(wf_packing *packing) {
    free(packing->sticks);
}

/* A mirror's entry comes later, and so wins at a point that is its own mirror. */
static void invert_map(const wf_map *map, const wf_packing *packing, wf_lookup kind,
                       int32_t *table) {
    int64_t count = kind == WF_GATHERED ? map->count : occupied_count(map, packing);
    for (int64_t i = 0; i < count; i++) {
        point g = occupied_point(map, i);
        int32_t entry = (int32_t)(i < map->count ? i + 1 : -(i - map->count + 1));
        if (kind == WF_SCATTERED_OPPOSITE) {
            g = opposite_of(map, packing, g);
            entry = -entry;
        }
        if (is_in_kept_half(packing, g))
            table[place_of(map, packing, g)] = entry;
    }
}

static int32_t entry_of_element(const wf_map *map, const wf_packing *packing, int32_t i) {
    point g = occupied_point(map, i);
    return is_in_kept_half(packing, g)
               ? place_of(map, packing, g) + 1
               : -(place_of(map, packing, opposite_of(map, packing, g)) + 1);
}

static void list_places(const wf_map *map, const wf_packing *packing, int32_t *table) {
    for (int32_t i = 0; i < map->count; i++)
        table[i] = entry_of_element(map, packing, i);
}

/* False if memory ran out. */
static bool list_tour(const wf_map *map, const wf_packing *packing, int32_t *table) {
    int64_t places = wf_lookup_length(map, packing, WF_TOUR), visits = 0;
    bool *visited = calloc((size_t)places, sizeof *visited);
    if (!visited)
        return false;
    for (int64_t i = 0; i < map->count + places; i++) {
        int32_t place = i < map->count ? abs(entry_of_element(map, packing, (int32_t)i)) - 1
                                       : (int32_t)(i - map->count);
        if (!visited[place])
            table[visits++] = place + 1;
        visited[place] = true;
    }
    free(visited);
    return true;
}

/* Lists a table by place in the tour's order. */
static bool list_along_tour(const wf_map *map, const wf_packing *packing, wf_lookup by_place,
                            int32_t *table) {
    int32_t *entries = wf_make_lookup(map, packing, by_place);
    bool listed = entries && list_tour(map, packing, table);
    for (int64_t i = 0; listed && i < wf_lookup_length(map, packing, WF_TOUR); i++)
        table[i] = entries[table[i] - 1];
    free(entries);
    return listed;
}

/* An element at -G is left to that cell's own visit, if it has one. */
static void drop_kept_opposites(const wf_map *map, const wf_packing *packing, int32_t *table) {
    for (int64_t i = 0; i < wf_lookup_length(map, packing, WF_TOUR); i++)
        if (table[i] && is_in_kept_half(packing, occupied_point(map, abs(table[i]) - 1)))
            table[i] = 0;
}

static bool has_opposite_within(const wf_map *map, const wf_packing *packing, int64_t element,
                                int64_t reach) {
    point g = opposite_of(map, packing, occupied_point(map, element));
    int32_t cell = (g.at[WF_X] * map->shape[WF_Y] + g.at[WF_Y]) * map->shape[WF_Z] + g.at[WF_Z];
    for (int64_t i = wf_max(element - reach, 0); i < wf_min(element + reach, map->count); i++)
        if (map->index[i] == cell)
            return true;
    return false;
}

/* Whatever the lattice, G and -G share a shell, which is a small part of the list. */
bool wf_walks_shells(const wf_map *map, const wf_packing *packing) {
    enum { SAMPLES = 16, LEAST_SHELLS = 64 };
    int close = 0;
    for (int64_t i = 0; i < SAMPLES && map->count > 0; i++)
        close += has_opposite_within(map, packing, (2 * i + 1) * map->count / SAMPLES / 2,
                                     map->count / LEAST_SHELLS);
    return 4 * close >= 3 * SAMPLES;
}

int64_t wf_lookup_length(const wf_map *map, const wf_packing *packing, wf_lookup kind) {
    if (kind == WF_PLACES)
        return map->count;
    if (kind == WF_STICKS)
        return (int64_t)packing->extents[WF_Y] * packing->extents[WF_Z];
    return (int64_t)packing->extents[WF_X] * packing->pitch;
}

int32_t *wf_make_lookup(const wf_map *map, const wf_packing *packing, wf_lookup kind) {
    size_t length = (size_t)wf_lookup_length(map, packing, kind);
    int32_t *table = calloc(length, sizeof *table);
    if (!table)
        return NULL;
    bool listed = true;
    if (kind == WF_PLACES)
        list_places(map, packing, table);
    else if (kind == WF_STICKS)
        memcpy(table, packing->sticks, length * sizeof *table);
    else if (kind == WF_TOUR)
        listed = list_tour(map, packing, table);
    else if (kind == WF_TOUR_TERM || kind == WF_TOUR_OPPOSITE || kind == WF_TOUR_UNKEPT)
        listed = list_along_tour(
            map, packing, kind == WF_TOUR_TERM ? WF_SCATTERED : WF_SCATTERED_OPPOSITE, table);
    else
        invert_map(map, packing, kind, table);
    if (listed && kind == WF_TOUR_UNKEPT)
        drop_kept_opposites(map, packing, table);
    if (listed)
        return table;
    free(table);
    return NULL;
}
