/* The GPU model with its rates made variable, over recorded kernels: the module behind fit.py. */
#define WF_RATES_QUALIFIER
#include "gpu/model.c" // NOLINT(bugprone-suspicious-include): the rates are private to it

#include "gpu/chain.h"
#include "record.h"

#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))

enum { MOST_PASSES = 1 << 16 };

typedef struct timed_pass {
    wf_profile profile;
    wf_limits limits;
    wf_shape shape;
    wf_rounds rounds;
    int passes_left;
} timed_pass;

static timed_pass *passes;
static int pass_count;

/* Adds a file's kernels, and writes a line on each to `listing`: group, seconds, problem, shape.
 * Kernels of one group compute the same passes. False if a file cannot be opened. */
EXPORTED bool load_records(const char *path, const char *listing);

/* Writes the seconds that the model gives each kernel. */
EXPORTED void predict(double *seconds);

/* The rates as an array, in the order of their declaration. */
EXPORTED double *rates(void);

static void list_shape(FILE *out, const timed_pass *pass) {
    const wf_shape *shape = &pass->shape;
    (void)fputs(shape->staged[WF_LOADING] ? " copy" : "", out);
    for (int i = 0; i < pass->rounds.count; i++) {
        const wf_round *round = &pass->rounds.rounds[i];
        (void)fprintf(out, "%s%d%s", i > 0 && round->phase == round[-1].phase ? "+" : " ",
                      round->radix, shape->cluster > 1 && i == shape->cluster_round ? "*" : "");
    }
    wf_estimate estimate = wf_estimate_shape(&pass->profile, shape, &pass->rounds, &pass->limits);
    long long bytes =
        pass->profile.tile_points * pass->profile.value_bytes * shape->lines / shape->cluster;
    (void)fprintf(out, "%s, L%d T%d C%d B%d %lldK x%.2f%s",
                  shape->staged[WF_STORING] ? " copy" : "", shape->lines, shape->threads,
                  shape->cluster, estimate.resident, bytes >> 10, pass->rounds.conflicts,
                  pass->passes_left ? ";" : "\n");
}

bool load_records(const char *path, const char *listing) {
    static record sample;
    static wf_pass group_pass;
    static int group;
    passes = passes ? passes : calloc(MOST_PASSES, sizeof *passes);
    FILE *in = fopen(path, "rb"), *out = fopen(listing, "a");
    bool opened = passes && in && out;
    for (bool starts = true; opened && pass_count < MOST_PASSES && read_record(in, &sample);) {
        timed_pass *pass = &passes[pass_count++];
        *pass = (timed_pass){
            .limits = sample.limits, .shape = sample.shape, .passes_left = sample.passes_left};
        wf_profile_pass(&sample.pass, &pass->profile);
        wf_list_rounds(&pass->profile, &pass->shape, &pass->rounds);
        static wf_schedule kernel;
        wf_candidate candidate = {pass->shape, wf_estimate_shape(&pass->profile, &pass->shape,
                                                                 &pass->rounds, &pass->limits)};
        if (candidate.estimate.resident &&
            wf_schedule_kernel(&sample.pass, &candidate, &pass->limits, &kernel)) {
            pass->rounds.conflicts = kernel.conflicts;
            pass->rounds.local_bytes = (double)kernel.local_points * pass->profile.value_bytes;
        }
        if (starts) {
            group += !same_pass(&group_pass, &sample.pass);
            group_pass = sample.pass;
            (void)fprintf(out, "%d %.6e %s", group, sample.seconds, sample.problem);
        }
        list_shape(out, pass);
        starts = sample.passes_left == 0;
    }
    opened &= in && fclose(in) == 0;
    return out && fclose(out) == 0 && opened;
}

void predict(double *seconds) {
    wf_candidate chain[WF_MAX_CHAIN];
    int length = 0;
    for (const timed_pass *pass = passes; pass < passes + pass_count; pass++) {
        chain[length++].estimate =
            wf_estimate_shape(&pass->profile, &pass->shape, &pass->rounds, &pass->limits);
        if (pass->passes_left == 0) {
            *seconds++ = length == 1 ? chain[0].estimate.seconds : wf_chain_seconds(chain, length);
            length = 0;
        }
    }
}

double *rates(void) {
    return (double *)&RATES;
}
