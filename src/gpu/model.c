/* Estimates a kernel's time from its shape. */
#include "base/integer.h"
#include "gpu/shape.h"

#include <math.h>

enum { WARP = 32, PROCESSOR_REGISTERS = 65536, PROCESSOR_THREADS = 2048, PROCESSOR_BLOCKS = 32 };

int64_t wf_run_bytes(const wf_side *side, int lines, const wf_round *held) {
    int64_t run = side->element_bytes, lines_left = lines;
    for (int i = 0; i < side->link_count; i++) {
        int64_t extent = side->links[i].extent;
        if (side->links[i].dft_axis == WF_LINES_LINK) {
            if (lines_left < extent)
                return run * lines_left;
            lines_left /= extent;
        } else if (held && side->links[i].dft_axis == held->dft_axis) {
            return run * wf_max(1, held->length / held->radix);
        }
        run *= extent;
    }
    return run;
}

static double butterfly_work(int radix) {
    double per_point = 0;
    for (int prime = 2, rest = radix; rest > 1; prime++)
        for (; rest % prime == 0; rest /= prime)
            per_point += prime == 2 ? 2.3 : prime + 1.3;
    return per_point;
}

static double units_touched(double run, double alignment, double unit) {
    return alignment >= unit ? ceil(run / unit) : (run + unit - alignment) / unit;
}

wf_estimate wf_estimate_shape(const wf_profile *profile, const wf_shape *shape,
                              const wf_rounds *rounds, const wf_limits *limits) {
    wf_estimate none = {INFINITY, 0};
    int phases = rounds->phase_count + shape->staged[0] + shape->staged[1];
    double share = (double)shape->lines / shape->cluster;
    double points = (double)profile->tile_points * share;
    double local_bytes = phases > 1 ? points * profile->value_bytes : 0;
    if (shape->cluster > 1) {
        int p = rounds->rounds[shape->cluster_round].points;
        local_bytes *= (double)wf_round_up(p, shape->cluster) / p;
    }
    if (local_bytes > (double)limits->tile_bytes)
        return none;
    int most_points = 1;
    for (int i = 0; i < rounds->phase_count; i++)
        most_points = (int)wf_max(most_points, rounds->phases[i].points);
    int words = profile->value_bytes / 4;
    int registers = (int)wf_min(255, wf_round_up(wf_max(most_points * words, 24) * 9 / 8 + 22, 8));
    int resident = (int)wf_min(wf_min(PROCESSOR_BLOCKS, PROCESSOR_THREADS / shape->threads),
                               PROCESSOR_REGISTERS / 4 / (registers * WARP) * 4 /
                                   wf_ceil_div(shape->threads, WARP));
    resident =
        (int)wf_min(resident, wf_max(1, (int64_t)((double)limits->processor_bytes /
                                                  (local_bytes * 1.04 + WF_RESERVED_LOCAL_BYTES))));
    if (resident < 1)
        return none;

    double weight = words / 2.0, issue = 0, accesses = 0, serial = 0, memory = 0;
    double extra =
        ((double)profile->multiplied_points * 5 + (double)profile->twiddled_points * 10) /
        (double)profile->tile_points / fmax(1, rounds->phase_count);
    for (int i = 0; i < rounds->phase_count; i++) {
        double per_point = extra;
        for (int j = 0; j < rounds->count; j++)
            if (rounds->rounds[j].phase == i)
                per_point +=
                    butterfly_work(rounds->rounds[j].radix) + 6 * rounds->rounds[j].twiddled;
        double instructions = rounds->phases[i].points * (per_point * weight + 2.5) + 25;
        double items = (double)rounds->phases[i].items * share;
        issue += ceil(items / WARP) * instructions / 4;
        serial += ceil(items / shape->threads) * (1.5 * instructions + 100) +
                  (rounds->phases[i].remote ? 1000 + points * profile->value_bytes / 20 : 0);
    }
    accesses += (phases - 1) * 2.4 * points * profile->value_bytes / 128 +
                (double)profile->multiplied_points * share * profile->value_bytes / 128;
    for (int which = 0; which < 2; which++) {
        const wf_side *side = &profile->sides[which];
        double elements = (double)side->tile_points * share * side->arrays,
               bytes = elements * side->element_bytes;
        const wf_round *held = shape->staged[which] || !rounds->count
                                   ? NULL
                                   : &rounds->rounds[which ? rounds->count - 1 : 0];
        int64_t block_run = wf_run_bytes(side, shape->lines, NULL);
        int64_t run = wf_min(wf_run_bytes(side, shape->lines, held), WARP * side->element_bytes);
        if (held && shape->cluster > 1 && !rounds->phases[held->phase].remote) {
            const wf_round *dealt = &rounds->rounds[shape->cluster_round];
            if (side->link_count && side->links[0].dft_axis == dealt->dft_axis &&
                shape->cluster_round == (which ? 0 : rounds->count - 1))
                run = wf_min(run, side->element_bytes * wf_ceil_div(dealt->points, shape->cluster));
        }
        double alignment = (double)wf_gcd(side->alignment, run);
        accesses += bytes / (double)run * units_touched((double)run, alignment, 128);
        double sectors = units_touched((double)run, alignment, 32) * 32 / (double)run;
        double block_sectors =
            units_touched((double)block_run, (double)wf_gcd(side->alignment, block_run), 32) * 32 /
            (double)block_run;
        memory += bytes / 12.95 *
                  fmax(1 + 10.0 / (double)block_run,
                       (which ? sectors : block_sectors) * 0.8 * (1 + 8.0 / (double)run));
        if (shape->staged[which] || !rounds->count) {
            issue += elements / WARP * 14 / 4;
            serial += elements / shape->threads * 20;
        }
        serial += bytes / 50;
    }
    double blocks = (double)wf_ceil_div(profile->tile_count, shape->lines) * shape->cluster;
    double each = ceil(blocks / limits->processors);
    double lifetime = 1500 + serial + 0.6 * (issue + accesses);
    double demands[] = {memory * blocks / limits->processors, issue * each * 1.15,
                        accesses * each * 1.1, lifetime * each / fmin(resident, each)};
    double sum = 0;
    for (int i = 0; i < 4; i++)
        sum += demands[i] * demands[i] * demands[i] * demands[i];
    return (wf_estimate){2.5e-6 + sqrt(sqrt(sum)) / 1.755e9 * (shape->cluster > 1 ? 1.1 + 0.008 * shape->cluster : 1), resident};
}
