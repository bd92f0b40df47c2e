/* Draws maps and plane-wave problems. */
#include "solvers/planewave_case.h"

#include <math.h>
#include <stdlib.h>

int64_t cells_of(const wefft_planewave_map *map) {
    int64_t cells = 1;
    for (int axis = 0; axis < map->rank; axis++)
        cells *= map->shape[axis];
    return cells;
}

static int32_t opposite_cell(const wefft_planewave_map *map, int64_t cell) {
    int64_t opposite = 0, stride = 1;
    for (int axis = map->rank - 1; axis >= 0; axis--) {
        int64_t n = map->shape[axis];
        REQUIRE(n > 0);
        opposite += (n - cell % n) % n * stride;
        cell /= n;
        stride *= n;
    }
    return (int32_t)opposite;
}

/* The radius is a fraction of each length. */
static bool is_in_sphere(const wefft_planewave_map *map, const int64_t *centre, double radius,
                         int64_t cell) {
    double squares = 0;
    for (int axis = map->rank - 1; axis >= 0; axis--) {
        int64_t n = map->shape[axis], k = (cell % n + n - centre[axis]) % n;
        squares += pow((double)(2 * k < n ? k : n - k) / (double)n, 2);
        cell /= n;
    }
    return squares <= radius * radius;
}

static void shuffle(random_stream *random, int32_t *cells, int64_t count) {
    for (int64_t i = 1; i < count; i++) {
        int64_t other = random_between(random, 0, i);
        int32_t cell = cells[i];
        cells[i] = cells[other];
        cells[other] = cell;
    }
}

/* Keeps the cells that belong to a sphere or a cube, or to half of one. Returns their number. */
static int64_t keep_solid(random_stream *random, drawn_map *drawn) {
    const wefft_planewave_map *map = &drawn->map;
    bool is_half = drawn->kind == HALF_SPHERE || drawn->kind == HALF_CUBE;
    bool is_sphere = drawn->kind == HALF_SPHERE || drawn->kind == SPHERE;
    bool off_centre = !is_half && random_one_in(random, 3);
    double radius = 0.3 + 0.15 * random_signed(random);
    int64_t centre[3] = {0}, count = 0;
    for (int axis = 0; off_centre && axis < map->rank; axis++)
        centre[axis] = random_between(random, 0, map->shape[axis] - 1);
    for (int64_t i = 0; i < cells_of(map); i++) {
        int32_t cell = drawn->index[i], opposite = opposite_cell(map, cell);
        if ((is_half && cell < opposite) || (is_sphere && !is_in_sphere(map, centre, radius, cell)))
            continue;
        drawn->index[count] = cell;
        drawn->mirror[count++] = opposite;
    }
    return count;
}

/* Keeps the first of the shuffled cells, and takes their mirrors from the last. */
static int64_t keep_points(random_stream *random, drawn_map *drawn) {
    int64_t cells = cells_of(&drawn->map);
    int64_t most = drawn->kind == REPEATS ? 2 * cells : cells / 2;
    if (random_one_in(random, 2))
        most /= 32;
    int64_t count = drawn->kind == ONE_POINT ? 1 : random_between(random, 1, most ? most : 1);
    for (int64_t i = 0; i < count; i++) {
        if (drawn->kind != REPEATS)
            drawn->mirror[i] = drawn->index[random_one_in(random, 8) ? i : cells - 1 - i];
        else if (i >= cells || random_one_in(random, 3))
            drawn->index[i] = drawn->index[random_between(random, 0, i ? i - 1 : 0)];
    }
    return count;
}

drawn_map draw_map(random_stream *random, map_kind kind, int rank, const int64_t *shape) {
    drawn_map drawn = {.kind = kind, .map = {WEFFT_PLANEWAVE_MAP_INIT, .rank = rank}};
    for (int axis = 0; axis < rank; axis++)
        drawn.map.shape[axis] = shape[axis];
    int64_t cells = cells_of(&drawn.map);
    drawn.index = allocate(2 * cells, sizeof *drawn.index);
    drawn.mirror = allocate(cells, sizeof *drawn.mirror);
    for (int32_t cell = 0; cell < cells; cell++)
        drawn.index[cell] = cell;
    shuffle(random, drawn.index, cells);
    if (kind <= HALF_CUBE)
        drawn.map.count = keep_solid(random, &drawn);
    else if (kind != NO_POINTS)
        drawn.map.count = keep_points(random, &drawn);
    drawn.map.index = drawn.index;
    if (kind == HALF_SPHERE || kind == HALF_CUBE || kind == SCATTERED_PAIRS)
        drawn.map.mirror = drawn.mirror;
    return drawn;
}

void pair_opposites(drawn_map *drawn) {
    int32_t *index = drawn->index;
    for (int64_t i = 0; i + 1 < drawn->map.count; i++) {
        int32_t opposite = opposite_cell(&drawn->map, index[i]);
        for (int64_t other = i + 1; other < drawn->map.count; other++) {
            if (index[other] == opposite) {
                index[other] = index[++i];
                index[i] = opposite;
                break;
            }
        }
    }
}

drawn_map draw_any_map(random_stream *random, int64_t most_cells) {
    strided cube = {.rank = random_one_in(random, 6) ? (int)random_between(random, 1, 2) : 3};
    choose_shape(random, most_cells, &cube);
    map_kind kind =
        (map_kind)random_between(random, 0, random_one_in(random, 3) ? HALF_SPHERE : MAP_KINDS - 1);
    return draw_map(random, kind, cube.rank, cube.shape);
}

void free_map(drawn_map *drawn) {
    free(drawn->index);
    free(drawn->mirror);
}

static void draw_strides(random_stream *random, const wefft_planewave_map *map,
                         wefft_planewave_problem *problem) {
    strided grids = {.rank = 1 + map->rank, .shape = {problem->batch}};
    memcpy(grids.shape + 1, map->shape, sizeof map->shape);
    choose_strides(random, &grids);
    problem->grid_distance = grids.strides[0];
    memcpy(problem->grid_strides, grids.strides + 1, sizeof problem->grid_strides);
    problem->list_distance = map->count + random_between(random, 0, 3);
    if (random_one_in(random, 6))
        problem->list_distance = -problem->list_distance;
}

wefft_planewave_problem draw_problem(random_stream *random, const drawn_map *drawn,
                                     wefft_planewave_kind kind) {
    /* Exact in f32, since the bound leaves no room to round the scale. */
    static const double scales[] = {0, 1, 0.75, -3, 1.0 / 64};
    wefft_planewave_problem problem = {WEFFT_PLANEWAVE_PROBLEM_INIT, .kind = kind};
    problem.precision = random_one_in(random, 2) ? WEFFT_F32 : WEFFT_F64;
    problem.real_grid = random_one_in(random, 2);
    problem.batch = random_between(random, 1, 3);
    problem.scale = scales[random_between(random, 0, 4)];
    problem.flags = random_one_in(random, 3) ? WEFFT_ACCUMULATE : 0;
    problem.flags |= random_one_in(random, 4) ? 0 : WEFFT_CALLER_WORKSPACE;
    if (kind == WEFFT_APPLY_POTENTIAL)
        problem.flags |= random_one_in(random, 2) ? WEFFT_IN_PLACE : 0;
    else if (random_one_in(random, 4))
        problem.batch_axes = (uint32_t)random_between(random, 0, (1 << drawn->map.rank) - 2);
    if (random_one_in(random, 2))
        draw_strides(random, &drawn->map, &problem);
    return problem;
}
