/* A pass: one trip through memory, as plain data.
 *
 * A pass works on a box of complex values. The box's tile axes are those that some step works
 * along, and all others are loop axes. For each point of the loop axes, an engine loads the tile
 * through the source view, runs the steps in order, and stores the tile through the destination
 * view. The two views may share memory, so a tile is loaded whole before any of it is stored;
 * apart from that, tiles are independent. */
#ifndef WF_PLAN_PASS_H
#define WF_PLAN_PASS_H

#include "base/writer.h"
#include "plan/problem.h"

/* Large enough for a pass whose tile axes an engine has split into radices. */
enum { WF_MAX_AXES = 40, WF_MAX_STEPS = 72, WF_MAX_WINDOWS = 6, WF_MAX_PIECES = 48 };

/* A function of a point in the box: the sum over the axes of weight times coordinate. */
typedef struct wf_index {
    int64_t weight[WF_MAX_AXES];
} wf_index;

/* Points with index >= length are not in memory: they load as zero and are not stored. */
typedef struct wf_window {
    wf_index index;
    int64_t length;
} wf_window;

/* Memory holds only the lower half of a Hermitian spectrum: a point with index k lies
 * stride * min(k, length - k) further on than the view's offset says.
 *
 * The box holds the points whose coordinate on half_axis is at most half_length/2. That is one of
 * each pair k and length - k, except where the coordinate is 0 or exactly half_length/2: there
 * both are in the box, and only the one with 2k <= length is stored. */
typedef struct wf_fold {
    int64_t length; /* 0: no fold */
    wf_index index;
    int64_t stride;
    int half_axis;
    int64_t half_length;
} wf_fold;

/* Loading WF_REAL gives a zero imaginary part, and storing it drops the imaginary part. */
typedef struct wf_view {
    wf_slot slot;
    wf_format format;
    wefft_precision storage;
    bool cached; /* a hint: run this pass and its neighbour item by item, and it stays in cache */
    bool by_ops; /* it loads zeros and stores nothing; its strides are those that the ops follow */
    wf_index offset; /* in elements; its weights are the strides */
    int window_count;
    wf_window windows[WF_MAX_WINDOWS];
    wf_fold fold;
} wf_view;

typedef enum wf_step_kind {
    /* The unscaled DFT along `axis`, whose extent is `length`, with `sign`. No prime factor of the
     * length exceeds the limits' max_prime, but for the primes that their `rader` allows. */
    WF_DFT,
    /* The same for real values, keeping length/2+1 results. Only ops may come before it. */
    WF_DFT_FROM_REAL,
    /* From length/2+1 values to `length` reals, not reading the imaginary parts at 0 and at
     * exactly length/2. Only WF_SCALE and ops may follow it. */
    WF_DFT_TO_REAL,
    /* Sets the extent of `axis` to `length`, by appending zeros or by dropping the end. */
    WF_RESIZE,
    /* Multiplies by exp(sign 2 pi i index * other / length); index * other < length. */
    WF_TWIDDLE,
    /* Multiplies by entry `index` of the pass list's `table`, conjugated if sign is +1. */
    WF_MULTIPLY,
    /* Conjugates where 2 index > length, and clears the imaginary part where index is 0 or
     * 2 index == length: the values' side of a fold. */
    WF_MIRROR,
    /* Multiplies by the pass list's scale. Only ops may follow it. */
    WF_SCALE,
    /* Runs the pass list's op number `table` at the points of its place, and clears the others.
     * `index` is the op's offset, but for the term of a folded axis. */
    WF_OP
} wf_step_kind;

typedef struct wf_step {
    wf_step_kind kind;
    int axis; /* -1 for the pointwise kinds */
    int sign;
    int table;
    int64_t length;
    wf_index index, other;
} wf_step;

/* Where the points of the box lie in the problem, at one of the places where ops run. A point is
 * part of the problem if every index is below its extent and, at the load or the store, it is
 * within the view's windows: the padding of a low digit would otherwise pass for other points.
 *
 * If `folded` is not -1, its index k stands for min(k, extent - k), as in a wf_fold. Of two points
 * that are conjugates, the one that a fold does not store adds to no sum, and at the store its op
 * does not run. */
typedef struct wf_op_site {
    int rank;
    wf_index indices[WEFFT_MAX_RANK]; /* by the axes' numbers; zero if nothing needs them */
    int64_t extents[WEFFT_MAX_RANK];
    int folded;
    int half_axis;
    int64_t half_length;
    bool real; /* an op's imaginary part is dropped */
} wf_op_site;

enum { WF_OP_PLACES = 3 };

typedef struct wf_pass {
    wefft_precision precision;    /* of the arithmetic: F32 or F64 */
    int axis_count;               /* may be 0, and the axes are in no particular order */
    int64_t extents[WF_MAX_AXES]; /* as loaded; steps may change those of the tile axes */
    wf_view source, destination;
    int step_count;   /* 0 makes a copy */
    bool in_place;    /* the two views share memory, so the pass needs half the cache */
    uint8_t pick;     /* which of the engine's ways to run it; 0 is the favourite */
    const wf_op *ops; /* the pass list's */
    bool has_site[WF_OP_PLACES];
    wf_step steps[WF_MAX_STEPS];
    wf_op_site sites[WF_OP_PLACES]; /* by wefft_op_place */
} wf_pass;

/* Bluestein's tables, for the forward sign. With c(j) = exp(-pi i j^2/n): */
typedef enum wf_table_kind {
    WF_CHIRP,         /* entry j is c(j), or 0 from n on */
    WF_DOUBLED_CHIRP, /* 2 c(j), but c(j) at 0 and at exactly n/2: stands in for the other half */
    WF_CHIRP_SPECTRUM /* the forward DFT, over `length`, of conj c(j)/length, -n < j < outputs */
} wf_table_kind;

typedef struct wf_table {
    wf_table_kind kind;
    int64_t length; /* the number of complex entries */
    int64_t n, outputs;
    /* A spectrum is stored as its passes leave it: bin k0 + p0 k1 + p0 p1 k2 + ... lies at
     * [k0][k1][k2]... in an array of shape `pieces`. */
    int piece_count;
    int64_t pieces[WF_MAX_PIECES];
} wf_table;

/* A whole operation. The passes run in order. */
typedef struct wf_pass_list {
    wefft_precision precision;
    double scale;
    bool in_place;  /* the input and the output are the same memory */
    int pass_count; /* 0 for an empty batch */
    wf_pass *passes;
    int table_count;
    wf_table *tables;
    int64_t scratch_bytes[WF_SLOT_COUNT]; /* multiples of 256; 0 for the input and the output */
    int op_count;
    wf_op *ops;
    int slot_count, parameter_count, sum_count; /* that an execution binds */
    uint64_t constant_slots;                    /* the recipe's */
} wf_pass_list;

void wf_pass_list_free(wf_pass_list *list);

/* Appends a step with zero indices. The caller has checked that there is room. */
wf_step *wf_append_step(wf_pass *pass, wf_step_kind kind, int axis, int64_t length, int sign);

static inline bool wf_is_dft(wf_step_kind kind) {
    return kind == WF_DFT || kind == WF_DFT_FROM_REAL || kind == WF_DFT_TO_REAL;
}

static inline const wf_op *wf_op_of(const wf_pass *pass, const wf_step *step) {
    return &pass->ops[step->table];
}

/* The sums that a pass's ops add to. */
typedef struct wf_sum_range {
    int first, count;
} wf_sum_range;

wf_sum_range wf_sums_of(const wf_pass *pass);

bool wf_is_tile_axis(const wf_pass *pass, int axis);

/* The extent of the step's axis once the step has run. */
int64_t wf_extent_after(const wf_step *step);

/* The box's extents just before step `step`; step_count gives them as stored. */
void wf_extents_at(const wf_pass *pass, int step, int64_t extents[WF_MAX_AXES]);

/* The most points that a tile holds at any step, and the number of tiles. */
int64_t wf_tile_points(const wf_pass *pass);
int64_t wf_tile_count(const wf_pass *pass);

/* The bytes that the pass reads plus those that it writes, tables aside. */
int64_t wf_pass_traffic(const wf_pass *pass);

/* The value of an index at the far corner of a box: its highest, if no weight is negative. */
int64_t wf_index_highest(const wf_pass *pass, const wf_index *index, const int64_t *extents);

/* Whether two slots are the same memory. */
static inline bool wf_slots_alias(wf_slot a, wf_slot b, bool in_place) {
    return a == b || (in_place && a < WF_SCRATCH_A && b < WF_SCRATCH_A);
}

/* Adds factor * term to an index. */
void wf_index_add(wf_index *index, const wf_index *term, int64_t factor);

/* Joins loop axes that follow each other in every index, which gives engines longer runs. */
void wf_merge_loop_axes(wf_pass *pass);

/* Runs the pass backwards: views swapped, steps in reverse order, signs kept. A DFT's
 * matrix is symmetric, so reversing a list of passes computes the same DFT, and turns r2c into c2r.
 */
void wf_reverse_pass(wf_pass *pass);

/* Writes a few lines for `wefft explain`. */
void wf_describe_pass(wf_writer *out, const wf_pass *pass);

#endif
