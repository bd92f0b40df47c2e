/* The blocked product for one REAL and one VECTOR_BYTES, of at most WF_HOST_LOOP_ROWS rows. Both
 * operands are first copied to dense blocks, which no pitch can make collide in the cache. */
#define LANES ((int)(VECTOR_BYTES / sizeof(REAL)))
#define COLUMNS (TILE_VECTORS * LANES)
#define SLAB ((int)(SLAB_BYTES / sizeof(REAL)))

typedef REAL NAMED(vector)
    __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(REAL)), may_alias));

ATTRIBUTES static inline void NAMED(add_tile)(const REAL *input, const REAL *strip, int depth,
                                              REAL *output, int64_t pitch, int rows, int columns) {
    NAMED(vector) sums[TILE_ROWS][TILE_VECTORS] = {{{0}}};
    for (int k = 0; k < depth; k++)
        for (int i = 0; i < TILE_ROWS; i++)
            for (int j = 0; j < TILE_VECTORS; j++)
                sums[i][j] +=
                    input[i * SLAB + k] * ((const NAMED(vector) *)strip)[k * TILE_VECTORS + j];
    if (rows >= TILE_ROWS && columns >= COLUMNS) {
        for (int i = 0; i < TILE_ROWS; i++)
            for (int j = 0; j < TILE_VECTORS; j++)
                ((NAMED(vector) *)(output + i * pitch))[j] += sums[i][j];
        return;
    }
    REAL tile[TILE_ROWS][COLUMNS];
    for (int i = 0; i < TILE_ROWS; i++)
        for (int j = 0; j < TILE_VECTORS; j++)
            ((NAMED(vector) *)tile[i])[j] = sums[i][j];
    for (int i = 0; i < wf_min(rows, TILE_ROWS); i++)
        for (int j = 0; j < wf_min(columns, (int64_t)COLUMNS); j++)
            output[i * pitch + j] += tile[i][j];
}

ATTRIBUTES static void NAMED(multiply)(const wf_host_product *product, const void *other,
                                       int64_t other_pitch, int other_factor) {
    const wf_blas_call *shape = &product->shape;
    const int rows = shape->rows, size = shape->size;
    const int64_t pitch = shape->output_pitch;
    REAL *output = product->output;
    _Alignas(64) REAL block[WF_HOST_LOOP_ROWS][SLAB], strip[SLAB][COLUMNS];
    for (int i = rows; i % TILE_ROWS; i++)
        memset(block[i], 0, sizeof block[i]);
    for (int i = 0; i < rows && !shape->adds; i++)
        memset(output + i * pitch, 0, (size_t)size * sizeof(REAL));

    for (int start = 0; start < size; start += SLAB) {
        const int depth = (int)wf_min(SLAB, size - start);
        for (int64_t i = 0; i < rows; i++) {
            const REAL *input = (const REAL *)product->input + i * shape->input_pitch + start;
            for (int k = 0; k < depth; k++)
                block[i][k] = (REAL)shape->factor * input[k];
            for (int k = 0; other && k < depth; k++)
                block[i][k] +=
                    (REAL)other_factor * ((const REAL *)other)[i * other_pitch + start + k];
        }
        const REAL *matrix = (const REAL *)product->matrix + (int64_t)start * shape->matrix_pitch;
        for (int column = 0; column < size; column += COLUMNS) {
            for (int64_t k = 0; k < depth; k++)
                memcpy(strip[k], matrix + k * shape->matrix_pitch + column, sizeof strip[k]);
            for (int i = 0; i < rows; i += TILE_ROWS)
                NAMED(add_tile)
                (block[i], strip[0], depth, output + i * pitch + column, pitch, rows - i,
                 size - column);
        }
    }
}

#undef LANES
#undef COLUMNS
#undef SLAB
#undef REAL
#undef NAMED
