/* Computes an r2r problem one axis after another. wefft has the cosine and sine kinds, and the
 * others apply their recipe to a block of lines at a time. */
#include "common/log.h"
#include "engine.h"
#include "r2r_recipe.h"
#include "workspaces.h"

#include <stdlib.h>

/* Larger blocks fill wefft's vectors and spread its fixed cost; smaller ones stay in the cache. */
enum { BLOCK_BYTES = 128 * 1024, MAX_BLOCK_LINES = 16 };

/* The batch axes that a wefft plan has room for, beside a transformed one and a spare. */
enum { MAX_PLANNED_LOOPS = WEFFT_MAX_RANK - 2 };

/* wefft's own limit, under which no size here can overflow. */
static const int64_t max_elements = (int64_t)1 << 48;

/* The axes across which lines lie, fastest last. */
typedef struct loops {
    int rank;
    axis axes[2 * MAX_RANK];
    ptrdiff_t lines;
} loops;

/* One trip through the array. With neither plan it only copies. */
typedef struct sweep {
    axis along;
    loops across;
    void *cosines; /* dft_engine's state, which holds the inner loops itself */
    size_t workspace_bytes;
    r2r_recipe recipe;
    wefft_plan *dft;
    ptrdiff_t block_lines;
} sweep;

typedef struct r2r_plan {
    size_t staging_bytes; /* if not 0, the first sweep copies the input to the workspace's start */
    int sweep_count;
    sweep sweeps[];
} r2r_plan;

/* ---- Execution ---- */

typedef struct cursor {
    ptrdiff_t index[2 * MAX_RANK];
    const real *in;
    real *out;
} cursor;

static void next_line(const loops *across, cursor *at) {
    for (int i = across->rank - 1; i >= 0; i--) {
        const axis *loop = &across->axes[i];
        ptrdiff_t step = at->index[i] + 1 < loop->length ? 1 : -at->index[i];
        at->index[i] += step;
        at->in += step * loop->in_stride;
        at->out += step * loop->out_stride;
        if (step == 1)
            return;
    }
}

static void copy_lines(const sweep *trip, cursor at) {
    axis along = trip->along;
    for (ptrdiff_t line = 0; line < trip->across.lines; line++, next_line(&trip->across, &at))
        for (ptrdiff_t i = 0; i < along.length; i++)
            at.out[i * along.out_stride] = at.in[i * along.in_stride];
}

static wefft_status run_cosines(const sweep *trip, cursor at, void *workspace) {
    wefft_status status = WEFFT_OK;
    for (ptrdiff_t left = trip->across.lines; left > 0 && status == WEFFT_OK; left--) {
        arrays data = {.in = (real *)at.in, .out = at.out};
        status = dft_engine.run(trip->cosines, &data, workspace, trip->workspace_bytes);
        next_line(&trip->across, &at);
    }
    return status;
}

static void apply(const blend *rows, ptrdiff_t count, const real *from, ptrdiff_t from_stride,
                  real *restrict to, ptrdiff_t to_stride) {
    for (ptrdiff_t i = 0; i < count; i++)
        to[i * to_stride] = rows[i].weight[0] * from[rows[i].index[0] * from_stride] +
                            rows[i].weight[1] * from[rows[i].index[1] * from_stride];
}

/* The scalars of one line of a block, which is transformed in place. */
static ptrdiff_t row_pitch(const sweep *trip) {
    return 2 * (trip->recipe.length / 2 + 1);
}

static size_t block_bytes(const sweep *trip) {
    return (size_t)(trip->block_lines * row_pitch(trip)) * sizeof(real);
}

/* The block lies at the start of `memory`, and the DFT's workspace follows. */
static wefft_status transform_lines(const sweep *trip, cursor at, real *memory) {
    const r2r_recipe *recipe = &trip->recipe;
    ptrdiff_t pitch = row_pitch(trip);
    wefft_args args = {WEFFT_ARGS_INIT, .in = {memory, 0},
                       .workspace = {memory, (int64_t)block_bytes(trip)},
                       .workspace_bytes = wefft_plan_workspace_bytes(trip->dft)};
    for (ptrdiff_t left = trip->across.lines; left > 0; left -= trip->block_lines) {
        ptrdiff_t lines = left < trip->block_lines ? left : trip->block_lines;
        real *results[MAX_BLOCK_LINES];
        for (ptrdiff_t i = 0; i < lines; i++, next_line(&trip->across, &at)) {
            apply(recipe->embed, recipe->length, at.in, trip->along.in_stride, memory + i * pitch,
                  1);
            results[i] = at.out;
        }
        wefft_status status = wefft_execute(trip->dft, &args);
        if (status != WEFFT_OK)
            return status;
        for (ptrdiff_t i = 0; i < lines; i++)
            apply(recipe->pick, recipe->length, memory + i * pitch, 1, results[i],
                  trip->along.out_stride);
    }
    return WEFFT_OK;
}

static wefft_status run(const void *state, const arrays *data, void *workspace,
                        size_t workspace_bytes) {
    (void)workspace_bytes;
    const r2r_plan *self = state;
    real *staging = workspace;
    const real *from = data->in;
    wefft_status status = WEFFT_OK;
    for (int i = 0; i < self->sweep_count && status == WEFFT_OK; i++) {
        const sweep *trip = &self->sweeps[i];
        cursor start = {.in = from, .out = i == 0 && self->staging_bytes ? staging : data->out};
        real *memory = self->staging_bytes ? staging + self->staging_bytes / sizeof(real) : staging;
        if (trip->cosines)
            status = run_cosines(trip, start, memory);
        else if (trip->dft)
            status = transform_lines(trip, start, memory);
        else
            copy_lines(trip, start);
        from = start.out;
    }
    return status;
}

/* ---- Planning ---- */

/* Zero for an empty batch, and negative if there are too many. */
static int64_t count_elements(const problem *whole) {
    int64_t elements = 1;
    for (int i = 0; i < whole->rank + whole->batch_rank; i++)
        if (__builtin_mul_overflow(elements, whole->axes[i].length, &elements) ||
            elements > max_elements)
            return -1;
    return elements;
}

/* Neighbouring lines share cache lines if the smallest output stride is stepped along first. */
static void add_loop(loops *across, axis added) {
    int place = across->rank++;
    for (; place > 0 && labs(across->axes[place - 1].out_stride) < labs(added.out_stride); place--)
        across->axes[place] = across->axes[place - 1];
    across->axes[place] = added;
    across->lines *= added.length;
}

static loops loops_except(const problem *layout, int skipped) {
    loops across = {.lines = 1};
    for (int i = 0; i < layout->rank + layout->batch_rank; i++)
        if (i != skipped && layout->axes[i].length > 1)
            add_loop(&across, layout->axes[i]);
    return across;
}

static void add_copy(r2r_plan *self, const problem *layout) {
    sweep *trip = &self->sweeps[self->sweep_count++];
    trip->across = loops_except(layout, -1);
    trip->along = trip->across.rank > 0 ? trip->across.axes[--trip->across.rank] : (axis){1, 0, 0};
    trip->across.lines /= trip->along.length;
}

/* Copies the input to a dense array, and makes that the input of `layout`. */
static void add_staging(r2r_plan *self, problem *layout) {
    problem copy = *layout;
    ptrdiff_t elements = 1;
    for (int i = layout->rank + layout->batch_rank - 1; i >= 0; i--) {
        copy.axes[i].out_stride = layout->axes[i].in_stride = elements;
        elements *= layout->axes[i].length;
    }
    add_copy(self, &copy);
    self->staging_bytes = ((size_t)elements * sizeof(real) / ALIGNMENT + 1) * ALIGNMENT;
}

static bool plan_cosines(sweep *trip, r2r_kind kind, bool in_place, wefft_device *device) {
    problem lines = {.request = {R2R}, .rank = 1, .axes = {trip->along}, .kinds = {kind}};
    loops *across = &trip->across;
    lines.batch_rank = across->rank < MAX_PLANNED_LOOPS ? across->rank : MAX_PLANNED_LOOPS;
    for (int i = lines.batch_rank; i > 0; i--) {
        lines.axes[i] = across->axes[--across->rank];
        across->lines /= lines.axes[i].length;
    }
    trip->cosines = dft_engine.create(&lines, in_place, device, &trip->workspace_bytes);
    return trip->cosines != NULL;
}

static bool plan_recipe(sweep *trip, r2r_kind kind, wefft_device *device) {
    if (!r2r_recipe_create(&trip->recipe, kind, trip->along.length)) {
        compat_log("fftw", "no plan: out of memory");
        return false;
    }
    trip->block_lines = trip->across.lines < MAX_BLOCK_LINES ? trip->across.lines : MAX_BLOCK_LINES;
    while (trip->block_lines > 1 && block_bytes(trip) > BLOCK_BYTES)
        trip->block_lines /= 2;
    wefft_problem dft = {WEFFT_PROBLEM_INIT,
                         .kind = WEFFT_R2C,
                         .precision = PRECISION,
                         .flags = WEFFT_IN_PLACE | WEFFT_CALLER_WORKSPACE,
                         .rank = 2,
                         .batch_axes = 1,
                         .shape = {trip->block_lines, trip->recipe.length}};
    if (compat_plan_create("fftw", device, &dft, &trip->dft) != WEFFT_OK)
        return false;
    trip->workspace_bytes = block_bytes(trip) + (size_t)wefft_plan_workspace_bytes(trip->dft);
    return true;
}

static bool add_transform(r2r_plan *self, const problem *layout, int along, bool in_place,
                          wefft_device *device) {
    sweep *trip = &self->sweeps[self->sweep_count++];
    trip->along = layout->axes[along];
    trip->across = loops_except(layout, along);
    r2r_kind kind = layout->kinds[along];
    return kind >= REDFT00 ? plan_cosines(trip, kind, in_place, device)
                           : plan_recipe(trip, kind, device);
}

static bool moves_elements(const problem *layout) {
    for (int i = 0; i < layout->rank + layout->batch_rank; i++)
        if (layout->axes[i].length > 1 && layout->axes[i].in_stride != layout->axes[i].out_stride)
            return true;
    return false;
}

/* The first transform writes the output, and the others work on it in place. */
static bool add_sweeps(r2r_plan *self, problem layout, bool in_place, wefft_device *device) {
    if (in_place && moves_elements(&layout)) {
        add_staging(self, &layout);
        in_place = false;
    }
    if (layout.rank == 0)
        add_copy(self, &layout);
    for (int along = layout.rank - 1; along >= 0; along--) {
        if (!add_transform(self, &layout, along, in_place, device))
            return false;
        in_place = true;
        for (int i = 0; i < layout.rank + layout.batch_rank; i++)
            layout.axes[i].in_stride = layout.axes[i].out_stride;
    }
    return true;
}

static size_t workspace_needed(const r2r_plan *self) {
    size_t most = 0;
    for (const sweep *trip = self->sweeps; trip < self->sweeps + self->sweep_count; trip++)
        most = trip->workspace_bytes > most ? trip->workspace_bytes : most;
    return self->staging_bytes + most;
}

static void destroy(void *state) {
    r2r_plan *self = state;
    for (int i = 0; i < self->sweep_count; i++) {
        dft_engine.destroy(self->sweeps[i].cosines);
        wefft_plan_destroy(self->sweeps[i].dft);
        r2r_recipe_destroy(&self->sweeps[i].recipe);
    }
    free(self);
}

static void *create(const problem *whole, bool in_place, wefft_device *device,
                    size_t *workspace_bytes) {
    int64_t elements = count_elements(whole);
    size_t most_sweeps = (size_t)whole->rank + 2;
    r2r_plan *self = elements < 0 ? NULL : calloc(1, sizeof *self + most_sweeps * sizeof(sweep));
    if (!self) {
        compat_log("fftw", "no plan: out of memory");
        return NULL;
    }
    if (elements > 0 && !add_sweeps(self, *whole, in_place, device)) {
        destroy(self);
        return NULL;
    }
    compat_log("fftw", "planned r2r of rank %d on %lld elements", whole->rank, (long long)elements);
    *workspace_bytes = workspace_needed(self);
    return self;
}

const engine r2r_engine = {create, run, destroy};
