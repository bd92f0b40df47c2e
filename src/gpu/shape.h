/* The choices that make a pass into a kernel, and the model that picks them.
 *
 * A block takes a few tiles, its lines, through a series of phases. In a phase each thread holds
 * some points in registers and runs butterflies on them; between phases the points rest in local
 * memory. The first phase reads the source and the last writes the destination. */
#ifndef WF_GPU_SHAPE_H
#define WF_GPU_SHAPE_H

#include "plan/limits.h"
#include "plan/pass.h"

enum { WF_MAX_DFT_AXES = 9, WF_MAX_RADICES = 8, WF_MAX_ROUNDS = 32 };

typedef struct wf_radices {
    int count;
    int radix[WF_MAX_RADICES];
} wf_radices;

typedef struct wf_shape {
    wf_radices radices[WF_MAX_DFT_AXES]; /* of each DFT axis, in order of first use */
    int merged_points; /* butterflies on different axes share a phase up to this many points */
    int lines, threads;
    /* An extra phase that only copies, where the butterflies' own accesses would be scattered. */
    bool staged[2];
    /* The blocks that share the lines, and the round whose digit is dealt out among them. */
    int cluster, cluster_round;
    int most_resident; /* in a chain, where the other passes may allow fewer blocks; else 0 */
} wf_shape;

enum { WF_LOADING, WF_STORING };

/* In the first phase a thread loads several items together, up to this many bytes of points. */
enum { WF_LOADED_BYTES = 192 };

/* The axes of a view that lie end to end in memory, from the smallest stride up. */
enum { WF_LINES_LINK = -1, WF_SLOWEST_LINES_LINK = -2, WF_MAX_LINKS = 6 };
typedef struct wf_side {
    int element_bytes, arrays;
    int64_t tile_points;
    bool folded, cached, in_scratch, by_ops;
    double item_bytes;   /* of one step of the slowest loop axis */
    int64_t reach_bytes; /* from one end of a tile to the other */
    int alignment;       /* in bytes: what the strides outside the links have in common */
    int link_count;
    struct {
        int dft_axis; /* or, for a loop axis, one of the two negative values */
        int64_t extent;
    } links[WF_MAX_LINKS];
} wf_side;

/* What the model needs to know of a pass. */
typedef struct wf_profile {
    int value_bytes; /* of a complex value in registers */
    int64_t tile_points, tile_count;
    wf_side sides[2];
    bool in_place;
    int axis_count;
    struct {
        int axis; /* in the pass */
        int64_t length;
        bool real;
        int dfts;
    } axes[WF_MAX_DFT_AXES];
    int dft_count;
    struct {
        int dft_axis;
        int64_t repeats; /* such DFTs in a tile */
    } dfts[4 * WF_MAX_DFT_AXES];
    int64_t multiplied_points, twiddled_points, table_entries;
    int64_t op_work; /* instructions, over a tile */
} wf_profile;

/* One radix of one DFT, over the whole tile. */
typedef struct wf_round {
    int dft_axis, digit;
    int radix, points; /* the complex values that a butterfly holds: fewer if it is real */
    int twos, odd_factors, odd_sum, largest_prime; /* the radix's prime factors */
    int phase;
    bool twiddled;

    int64_t butterflies; /* in a tile */
} wf_round;

typedef struct wf_rounds {
    int count;
    wf_round rounds[WF_MAX_ROUNDS];
    int phase_count; /* copying phases aside */
    struct {
        int points;    /* complex values in a thread's registers */
        int64_t items; /* such groups in a tile */
        bool remote;   /* it holds the cluster's digit, so it reaches into the other blocks */
    } phases[WF_MAX_ROUNDS];
    /* 0 until a schedule has shown them. */
    double conflicts;   /* accesses to local memory for each that is needed */
    double local_bytes; /* with the padding */
} wf_rounds;

/* profile.c. The loop axes are joined into one line number, in this order, fastest first. */
int wf_order_loop_axes(const wf_pass *pass, int axes[WF_MAX_AXES]);
int64_t wf_stride_bytes(const wf_view *view, int axis);
/* An op's whole offset, where no fold has turned it round. */
wf_index wf_op_order(const wf_pass *pass, const wf_step *step);
void wf_profile_pass(const wf_pass *pass, wf_profile *profile);
bool wf_list_rounds(const wf_profile *profile, const wf_shape *shape, wf_rounds *rounds);

/* The memory that a pass touches. */
double wf_footprint_bytes(const wf_profile *profile);

/* Whether each block asks the cache for the source of a later one. */
bool wf_prefetches(const wf_profile *profile, const wf_shape *shape, int resident,
                   const wf_limits *limits);

/* runs.c: the bytes that lie end to end in memory, on average. */
enum { WF_WARP = 32 };

typedef struct wf_run_length {
    double bytes;
    int64_t alignment;
} wf_run_length;

/* In the lines of a block or cluster, in one block's share of them, and in one warp's access. */
typedef struct wf_runs {
    wf_run_length tile, block, warp;
} wf_runs;

wf_runs wf_measure_runs(const wf_profile *profile, const wf_shape *shape, const wf_rounds *rounds,
                        int which);

/* model.c */

/* Local memory that the hardware keeps for each resident block. */
enum { WF_RESERVED_LOCAL_BYTES = 1024 };

typedef enum wf_resource {
    WF_MEMORY,
    WF_FAR_CACHE, /* the second level, which all processors share */
    WF_LINE_ROOM, /* space in the first level for loads in flight */
    WF_LOCAL,     /* the path to local memory and the first level */
    WF_NETWORK,   /* between the blocks of a cluster, and for starting blocks */
    WF_ISSUE,     /* of instructions */
    WF_LATENCY,   /* a block's lifetime, over the number that run together */
    WF_RESOURCE_COUNT
} wf_resource;

typedef struct wf_estimate {
    double seconds; /* INFINITY if the shape does not fit */
    double price;   /* the same, raised for a long compilation or a doubtful estimate */
    int resident;   /* blocks on a processor at once */
    double cycles[WF_RESOURCE_COUNT];
} wf_estimate;

wf_estimate wf_estimate_shape(const wf_profile *profile, const wf_shape *shape,
                              const wf_rounds *rounds, const wf_limits *limits);

typedef struct wf_candidate {
    wf_shape shape;
    wf_estimate estimate;
} wf_candidate;

/* The demands of a chain's passes add up, and overlap as those of one pass do. */
double wf_chain_seconds(const wf_candidate *passes, int count);

/* choose.c: lists up to `capacity` shapes, the most promising first, and returns their number. */
int wf_choose_shapes(const wf_profile *profile, const wf_limits *limits, wf_candidate *best,
                     int capacity);

#endif
