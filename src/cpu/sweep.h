/* Sweeps: what the engine's planning hands to its kernels. docs/cpu.md explains the terms. */
#ifndef WF_CPU_SWEEP_H
#define WF_CPU_SWEEP_H

#include "plan/pass.h"

enum { WF_CPU_MAX_PRIME = 13, WF_CPU_MAX_RADIX = 20 };

/* Each radix costs build time and code size. Larger ones spill so much that two stages beat them.
 */
static inline bool wf_has_codelets(int64_t radix) {
    return (radix >= 2 && radix <= 16) || radix == 20;
}

/* Where a sweep reads or writes: the phase's two views, and the worker's own memory. */
typedef enum wf_place {
    WF_SOURCE,
    WF_DESTINATION,
    WF_SPANS, /* where a block rests between segments, seen through a view */
    WF_BUFFER_A,
    WF_BUFFER_B,
    WF_ASIDE, /* a small third buffer, for the points that Rader's convolution leaves out */
    WF_AHEAD, /* memory that is only prefetched: an op's array, or another phase's view */
    WF_PLACE_COUNT
} wf_place;

enum { WF_BUFFER_COUNT = WF_AHEAD - WF_BUFFER_A };

/* The block of lines that is being worked on. */
typedef struct wf_block {
    char *places[WF_PLACE_COUNT];  /* for a view, the block's first element */
    char *imag[WF_BUFFER_A];       /* the same in the imaginary array of a split view */
    int64_t position[WF_MAX_AXES]; /* the first element's coordinates */
    void *const *arrays;           /* by slot */
    const double *parameters;      /* padded, so that each op can read the most that it may have */
    double *sums;                  /* what ops add to, or NULL if no sums are wanted */
} wf_block;

/* The element in a column's first lane and first row, counted from the block's first. */
typedef struct wf_column {
    int64_t line, point;
} wf_column;

/* How a block lies in a buffer: as columns of cells. A cell is a vector of real parts followed,
 * unless the sheet is real, by a vector of imaginary parts. */
typedef struct wf_sheet {
    int axis_count;
    int point_axis, line_axis;
    int lane_axis;  /* one of those two: lanes run inside a line or across lines */
    int lane_count; /* the lanes that hold data: all, unless the sheet is narrower than a vector */
    int64_t rows;
    int64_t row_points; /* from a row to the next, along point_axis */
    int64_t column_count;
    const wf_column *columns;
    ptrdiff_t column_bytes;
    bool real;
} wf_sheet;

/* One butterfly, as byte offsets into the sweep's places and twiddles. */
typedef struct wf_site {
    ptrdiff_t from, to;
    ptrdiff_t mirror; /* on the folded side, where mirrored value `radix` would lie; or, in
                         WF_CONVOLVE's table, entry 0 */
    ptrdiff_t fetch;  /* the first of the pieces to prefetch meanwhile */
    int32_t twiddles, fetch_count;
} wf_site;

/* Longer pieces take fewer instructions, and waste more where runs are short. */
enum { WF_FETCH_BYTES = 256 };

typedef struct wf_stage {
    wf_site *sites;
    int64_t site_count;
    ptrdiff_t from_stride, to_stride; /* between a butterfly's values */
    /* Added for output 0 alone. With a negative to_stride it reverses the other outputs, which
     * turns a forward butterfly into a backward one. */
    ptrdiff_t first_shift;
    ptrdiff_t entry_stride, first_entry_shift; /* the same two in WF_CONVOLVE's table */
    const char *twiddles;
    double gain; /* for the values that have no twiddle to carry it, in the codelets that scale */
    double conjugation; /* -1 makes WF_WHOLE_ROWS backward, since it cannot reverse its outputs */
    wf_place fetch_place;
    ptrdiff_t fetch_stride; /* between the pieces of one site */
} wf_stage;

/* Root number e of an order is fine[e % 2^fine_bits] times coarse[e / 2^fine_bits]. */
typedef struct wf_root_table {
    int fine_bits;
    const double (*fine)[2], (*coarse)[2];
} wf_root_table;

typedef struct wf_sweep wf_sweep;
typedef void wf_sweep_kernel(const wf_sweep *sweep, const wf_block *block);

/* One loop over a block. Each kernel reads only the fields that it needs. */
struct wf_sweep {
    wf_sweep_kernel *kernel;
    wf_place from, to;
    wf_stage stage;
    wf_sheet sheet;
    const wf_view *view;
    const wf_step *step; /* a WF_MULTIPLY's length is that of its table */
    const void *table;   /* or NULL, if it is an op's array: */
    wf_slot table_slot;
    const struct wf_span_task *task;
    wf_root_table roots;
    double factors[2]; /* for the real and the imaginary parts */
    const char *name;  /* with the radix, for descriptions */
    int radix;
};

/* The forms in which each radix is printed. Memory is interleaved or real, with adjacent lanes. */
typedef enum wf_codelet_form {
    WF_FIRST,
    WF_FIRST_FROM_MEMORY,
    WF_NEXT, /* twiddles its inputs, the same in every lane */
    WF_NEXT_TO_MEMORY,
    WF_TURN_TO_MEMORY, /* reads a sheet's lanes as its rows, with a twiddle for each lane */
    WF_WHOLE,          /* from memory to memory */
    WF_WHOLE_ROWS,     /* the same where each line is adjacent, and the lanes are not */
    WF_CONVOLVE,       /* turns, transforms, multiplies by a table, and undoes the first two */
    WF_FIRST_REAL,
    WF_FIRST_REAL_FROM_MEMORY,
    WF_FOLD, /* as WF_NEXT, but stores the upper outputs as their mirror images */
    WF_TURN_FOLD_TO_MEMORY,
    WF_UNFOLD, /* undoes WF_FOLD */
    WF_UNFOLD_TURN_FROM_MEMORY,
    WF_LAST_REAL,
    WF_LAST_REAL_TO_MEMORY,
    WF_FORM_COUNT
} wf_codelet_form;

/* The kernels of one instruction set in one precision. */
typedef struct wf_kernels {
    int lanes, vector_bytes;
    const int *slots;                                /* lane i is element slots[i] of a vector */
    wf_sweep_kernel *const *codelets[WF_FORM_COUNT]; /* each indexed by radix */
    wf_sweep_kernel *load, *store, *turn;
    wf_sweep_kernel *twiddle, *multiply, *multiply_real, *mirror, *scale;
    wf_sweep_kernel *permute, *sum, *permute_back;
} wf_kernels;

#endif
