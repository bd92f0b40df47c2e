/* `wefft-mpi model`: what ranks that need not exist would send, by the library's own schedule. */
#include "cases.h"
#include "device.h"
#include "min_max.h"
#include "mpi/grid.h"
#include "mpi/schedule.h"
#include "options.h"
#include "problem_text.h"
#include "world.h"

#include <stdlib.h>

enum { MOST_COUNTS = 32, MOST_RANKS = 1 << 16, SAMPLED_RANKS = 16 };

typedef struct request {
    bool transposed, on_gpu;
    wefft_problem problem;
} request;

/* As `bench --alone` lays them out. */
static void propose(const request *asked, wm_side side, int parts, wefft_box *tiling) {
    const wefft_problem *problem = &asked->problem;
    uint32_t axes = wm_transformed_axes(problem);
    bool is_spectrum = !wm_is_round_trip(problem->kind) &&
                       side == (problem->kind == WEFFT_C2R ? WM_BEFORE : WM_AFTER);
    wm_domain domain = wm_domain_of(problem, side, parts);
    wm_grid grid = wm_propose_grid(&domain, asked->transposed && is_spectrum
                                                ? axes & -axes
                                                : 1U << (31 - __builtin_clz(axes)));
    for (int i = 0; i < parts; i++)
        tiling[i] = wm_grid_box(&domain, grid, i);
}

static bool print_row(const request *asked, const wm_route *route, message *error) {
    int parts = route->real.parts;
    int64_t box = 0, sent = 0, messages = 0, scratch = 0;
    bool ok = true;
    for (int i = 0; i < SAMPLED_RANKS && ok; i++) {
        wm_schedule schedule = {.route = route,
                                .problem = &asked->problem,
                                .part = (parts - 1) * i / (SAMPLED_RANKS - 1),
                                .op_places = route->turn < 0 ? 0 : 1U << WEFFT_AT_SPECTRUM,
                                .tuning = wm_usual_tuning(asked->on_gpu)};
        ok = library_ok(wm_make_schedule(&schedule), error);
        const int64_t *bytes = schedule.bytes;
        box = max64(box, schedule.largest_box_bytes);
        sent = max64(sent, schedule.bytes_sent);
        messages = max64(messages, schedule.messages);
        scratch = max64(scratch, bytes[WM_SCRATCH_A] + bytes[WM_SCRATCH_B] + bytes[WM_RING]);
        wm_free_schedule(&schedule);
    }
    if (ok)
        world_print("%6d %10d %12.1f %12.1f %10lld %12.1f\n", parts, route->stage_count - 1,
                    0x1p-20 * (double)box, 0x1p-20 * (double)sent, (long long)messages,
                    0x1p-20 * (double)scratch);
    return ok;
}

static bool model(const request *asked, int64_t parts, message *error) {
    if (parts < 1 || parts > MOST_RANKS)
        return FAIL(error, "--ranks: %lld is not from 1 to %d", (long long)parts, MOST_RANKS);
    wefft_box *in = calloc(2 * (size_t)parts, sizeof *in);
    if (in == NULL)
        return FAIL(error, "out of memory");
    propose(asked, WM_BEFORE, (int)parts, in);
    propose(asked, WM_AFTER, (int)parts, in + parts);
    wm_route route;
    bool ok =
        library_ok(wm_find_route(&asked->problem, (int)parts, in, in + parts, &route), error) &&
        print_row(asked, &route, error);
    wm_free_route(&route);
    free(in);
    return ok;
}

static bool check_axes(const wefft_problem *problem, message *error) {
    int transformed = __builtin_popcount(wm_transformed_axes(problem));
    return (transformed >= 1 && transformed <= WEFFT_MAX_TRANSFORMED_AXES &&
            transform_size(problem) > 0) ||
           FAIL(error, "expected from 1 to %d transformed axes, none of them empty",
                WEFFT_MAX_TRANSFORMED_AXES);
}

static bool run(int argc, char **argv, message *error) {
    request asked = {.transposed = false};
    const char *list = "4,16,64,256,1024,4096";
    const option table[] = {{"--ranks", .text = &list},
                            {"--transposed", .flag = &asked.transposed},
                            {"--gpu", .flag = &asked.on_gpu},
                            {.name = NULL}};
    operands words;
    if (!options_parse(argc, argv, table, &words, error))
        return false;
    if (words.count != 1)
        return FAIL(error, "expected one PROBLEM, such as c2c:f32:1024x1024x1024");
    int64_t counts[MOST_COUNTS];
    int count = integer_list_parse(list, ',', counts, MOST_COUNTS);
    if (count < 0)
        return FAIL(error, "--ranks %s: expected numbers such as 64,512", list);
    bool ok = parse_problem(words.words[0], &asked.problem, &(bool){false}, error) &&
              check_axes(&asked.problem, error);
    if (ok)
        world_print("%6s %10s %12s %12s %10s %12s\n", "ranks", "exchanges", "box MiB", "sent MiB",
                    "messages", "scratch MiB");
    for (int i = 0; i < count && ok; i++)
        ok = model(&asked, counts[i], error);
    return ok;
}

const command mpi_model_command = {
    .name = "model",
    .summary = "count each rank's bytes and messages, for any number of ranks",
    .help =
        "usage: wefft-mpi model PROBLEM [options]\n"
        "\n"
        "Runs the decomposition alone, on the boxes of wefft_mpi_split, and prints the largest\n"
        "figures among 16 evenly spaced ranks. Scratch leaves out the local plans' workspace.\n"
        "\n"
        "  --ranks A,B   the numbers of ranks (default: 4,16,64,256,1024,4096)\n"
        "  --transposed  leave the spectrum whole along the first axis\n"
        "  --gpu         with a GPU's chunks, and GPU-aware MPI\n",
    .run = run,
};
