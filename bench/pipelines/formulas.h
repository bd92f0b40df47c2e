/* The helpers' arithmetic, written once: loops.c compiles it and kernel_source.c quotes it.
 *
 * FORMULA(name, type, statements) sets `value`, of that type, which is then stored at `place`.
 * The statements see:
 *
 *     real, pair                  the scalar, and two of them as .x and .y
 *     item, x, y, z, point        the indices; `point` counts within the item
 *     place                       `point` counted over all items, unless they change it
 *     nx, ny, nz, ox, oy, oz      the helper's shape and its other shape
 *     reals, pairs                the source array
 *     real_table, pair_table, map, constant
 *     sum, with_sums              what to add to, and whether to */

FORMULA(BENCH_WIDEN, pair, {
    value.x = reals[place];
    value.y = 0;
})

FORMULA(BENCH_REAL_PART, real, { value = pairs[place].x; })

FORMULA(BENCH_GATHER, pair, {
    const pair cell = pairs[item * ox * oy * oz + map[point]];
    value.x = constant[0] * cell.x;
    value.y = constant[0] * cell.y;
})

FORMULA(BENCH_SCATTER, pair, {
    value = pairs[place];
    place = item * ox * oy * oz + map[point];
})

FORMULA(BENCH_PAD, real, {
    value = reals[place];
    place = ((item * ox + x) * oy + y) * oz + z;
})

FORMULA(BENCH_CROP, real, { value = reals[((item * ox + x) * oy + y) * oz + z]; })

FORMULA(BENCH_MULTIPLY, pair, {
    const pair given = pairs[place];
    const pair factor = pair_table[point];
    value.x = given.x * factor.x - given.y * factor.y;
    value.y = given.x * factor.y + given.y * factor.x;
})

FORMULA(BENCH_MULTIPLY_REAL, pair, {
    const pair given = pairs[place];
    value.x = given.x * real_table[point];
    value.y = given.y * real_table[point];
})

/* The table holds 1/B along each axis in turn. The constants are the lower triangle of the
 * reciprocal cell, pi^2/beta^2, and f/(pi V). */
FORMULA(BENCH_SOLVE, pair, {
    const pair given = pairs[place];
    const real kx = (real)(2 * x < nx ? x : x - nx);
    const real ky = (real)(2 * y < ny ? y : y - ny);
    const real mx = kx * constant[0];
    const real my = kx * constant[1] + ky * constant[2];
    const real mz = kx * constant[3] + ky * constant[4] + (real)z * constant[5];
    const real square = point == 0 ? 1 : mx * mx + my * my + mz * mz;
    const real inverse = 1 / square;
    const real splines = real_table[x] * real_table[nx + y] * real_table[nx + ny + z];
    const real green = constant[7] * splines * inverse * exp(-constant[6] * square);
    value.x = point == 0 ? given.x : green * given.x;
    value.y = point == 0 ? given.y : green * given.y;
    if (with_sums && point != 0) {
        const real weight = z == 0 || 2 * z == oz ? (real)0.25 : (real)0.5;
        const real quarter = weight * green * (given.x * given.x + given.y * given.y);
        const real stress = 2 * quarter * (constant[6] + inverse);
        sum[0] += 2 * quarter;
        sum[1] += stress * mx * mx - quarter;
        sum[2] += stress * my * my - quarter;
        sum[3] += stress * mz * mz - quarter;
        sum[4] += stress * mx * my;
        sum[5] += stress * mx * mz;
        sum[6] += stress * my * mz;
    }
})
