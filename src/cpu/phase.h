/* Phases: a pass cut into runs of steps that each work along one axis. */
#ifndef WF_CPU_PHASE_H
#define WF_CPU_PHASE_H

#include "plan/pass.h"

enum { WF_MAX_PHASES = 12 };

/* Memory beyond the pass's slots: a worker's two tiles, where data rests between phases. */
enum { WF_TILE_A = WF_MAX_SLOTS, WF_TILE_B };

typedef enum wf_phase_kind {
    WF_COMPLEX_PHASE,
    WF_FROM_REAL_PHASE,
    WF_TO_REAL_PHASE,
    WF_REAL_ROUND_TRIP_PHASE
} wf_phase_kind;

/* A phase loads `loaded` points of each line, pads them with zeros to `length`, runs its steps, and
 * stores `stored` points. All its DFTs have that length, and they are all complex or all real. */
typedef struct wf_phase {
    wf_phase_kind kind;
    int axis; /* the pass's axis_count, whose extent is 1, if no step has an axis */
    int64_t loaded, length, stored;
    int64_t extents[WF_MAX_AXES]; /* of the other axes; 1 at `axis` and from axis_count on */
    const wf_step *steps;
    int step_count, dft_count;
    wf_view source, destination;
    int source_memory, destination_memory; /* a wf_slot or a tile */
    bool in_place;                         /* the two views share memory */
} wf_phase;

typedef struct wf_phases {
    const wf_pass *pass;
    int count;
    int64_t tile_bytes[2];
    wf_phase phases[WF_MAX_PHASES];
} wf_phases;

/* False if the engine cannot run the pass. */
bool wf_cut_phases(const wf_pass *pass, wf_phases *cut);

/* Counts a step along the phase's axis in its kind and its lengths. */
void wf_add_to_phase(wf_phase *phase, const wf_step *step);

/* Whether its DFTs have a prime length that is too large for a codelet. */
bool wf_needs_rader(const wf_phase *phase);

/* Padding is never loaded or stored: this adds windows that hide it. */
void wf_hide_padding(wf_phase *phase);

/* Whether one of the phase's steps is an op that no sweep can do on the sheet. */
bool wf_needs_spans(const wf_pass *pass, const wf_phase *phase, int step, bool inside);

/* Whether this step and the next two are a DFT, a multiplication by adjacent complex entries, and
 * the DFT back. */
bool wf_starts_convolution(const wf_pass *pass, const wf_phase *phase, int step);

/* The size of a view's step along an axis, in elements; under a fold, in its lower half. */
int64_t wf_view_stride(const wf_view *view, int axis);

#endif
