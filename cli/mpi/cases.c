/* Draws problems, tilings and strides. All ranks draw the same tilings, and their own strides. */
#include "cases.h"

#include "device.h"
#include "min_max.h"
#include "pipeline.h"
#include "problem_text.h"
#include "world.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <wefft/op.h>

bool parse_problem(const char *word, wefft_problem *problem, bool *is_pme, message *error) {
    *is_pme = is_pipeline_word(word);
    if (*is_pme) {
        pipeline parsed;
        if (!pipeline_parse(word, &parsed, error))
            return false;
        if (parsed.kind != PIPELINE_PME)
            return FAIL(error, "%s: of the pipelines, only pme runs over MPI", word);
        *problem = (wefft_problem){WEFFT_PROBLEM_INIT, .kind = WEFFT_R2C2R, .rank = 3,
                                   .precision = parsed.precision,
                                   .flags = parsed.in_place ? WEFFT_IN_PLACE : 0};
        memcpy(problem->shape, parsed.shape, sizeof parsed.shape);
    } else if (!problem_parse(word, problem, error)) {
        return false;
    }
    for (int axis = 0; axis < problem->rank; axis++)
        if (problem->in_strides[axis] != 0 || problem->out_strides[axis] != 0)
            return FAIL(error, "%s: strides belong to each rank's box, and cannot be given", word);
    if (problem->kind == WEFFT_R2R || problem->precision > WEFFT_F64)
        return FAIL(error, "%s: MPI plans take c2c, r2c and c2r, in f32 and f64", word);
    wefft_box box;
    return library_ok(wefft_mpi_split(problem->rank, problem->shape, 0, 1, 0, &box), error);
}

/* ---- Tilings ---- */

/* Cuts in two along any of the axes, again and again, and follows the side that holds `place`. The
 * cuts are uneven, and may leave a side empty. */
static wefft_box bisect(uint64_t seed, const part *array, uint32_t axes, int place) {
    wefft_box box = {{0}, {0}};
    memcpy(box.count, array->shape, sizeof box.count);
    for (int parts = world_size(); parts > 1;) {
        random_stream random = {seed, 0};
        int axis = 0, lower = (int)random_between(&random, 1, parts - 1);
        do
            axis = (int)random_between(&random, 0, array->rank - 1);
        while (!(axes >> axis & 1));
        int64_t count = box.count[axis], fair = count * lower / parts, play = count / 4 + 1;
        int64_t cut = random_between(&random, max64(fair - play, 0), min64(fair + play, count));
        bool is_upper = place >= lower;
        box.start[axis] += is_upper ? cut : 0;
        box.count[axis] = is_upper ? count - cut : cut;
        place -= is_upper ? lower : 0;
        parts = is_upper ? parts - lower : lower;
        seed = hash_mix(seed, is_upper);
    }
    return box;
}

/* Cutting one axis gives slabs, two pencils, and more bricks. */
static void choose_box(random_stream *random, part *array) {
    uint32_t all = (1U << array->rank) - 1, axes = (uint32_t)random_between(random, 1, all);
    int place = (int)((world_rank() + random_between(random, 0, world_size())) % world_size());
    wefft_box box = bisect(random_bits(random), array, axes, place);
    if (random_one_in(random, 3))
        (void)wefft_mpi_split(array->rank, array->shape, all & ~axes, world_size(), world_rank(),
                              &box);
    part_set_box(array, &box);
}

/* Permuted, with gaps and reversed axes. */
static void choose_strides(random_stream *random, part *array) {
    if (random_one_in(random, 2))
        return;
    int first = (int)random_between(random, 0, array->rank - 1);
    int64_t stride = random_one_in(random, 4) ? 2 : 1;
    for (int i = array->rank - 1; i >= 0; i--) {
        int axis = (first + i) % array->rank;
        array->strides[axis] = random_one_in(random, 5) ? -stride : stride;
        stride = stride * max64(array->box.count[axis], 1) + random_between(random, 0, 2);
    }
    part_measure(array);
}

static void lay_out(random_stream *random, test_case *made) {
    made->in = part_describe(&made->problem, SIDE_INPUT);
    made->out = part_describe(&made->problem, SIDE_OUTPUT);
    choose_box(random, &made->in);
    choose_box(random, &made->out);
    bool same_shape = made->in.width == made->out.width;
    if (made->is_pme || (same_shape && random_one_in(random, 3)))
        made->out = made->in;
    random_stream own = {hash_mix(made->seed, (uint64_t)world_rank()), 0};
    choose_strides(&own, &made->in);
    choose_strides(&own, &made->out);
}

bool named_case(const char *word, uint64_t seed, test_case *made, message *error) {
    *made = (test_case){.seed = seed};
    if (!parse_problem(word, &made->problem, &made->is_pme, error))
        return false;
    snprintf(made->text, sizeof made->text, "%s", word);
    lay_out(&(random_stream){seed, 0}, made);
    return true;
}

/* ---- Problems ---- */

static void choose_shape(random_stream *random, int64_t most_elements, wefft_problem *problem) {
    int first = (int)random_between(random, 0, problem->rank - 1);
    for (int i = 0; i < problem->rank; i++) {
        double fair = pow((double)most_elements, 1.0 / (problem->rank - i));
        int64_t most = random_one_in(random, 4) ? 3 : (int64_t)(1.5 * fair);
        int64_t length = random_between(random, 1, max64(min64(most, most_elements), 1));
        problem->shape[(first + i) % problem->rank] = length;
        most_elements /= length;
    }
}

void random_case(uint64_t seed, int64_t most_elements, test_case *made) {
    static const wefft_kind kinds[] = {WEFFT_C2C, WEFFT_R2C, WEFFT_C2R, WEFFT_C2C2C, WEFFT_R2C2R};
    static const char *const names[] = {"c2c", "r2c", "c2r", "c2c2c", "r2c2r", "pme"};
    random_stream stream = {seed, 0}, *random = &stream;
    int choice = (int)random_between(random, 0, 5);
    *made = (test_case){.seed = seed, .is_pme = choice == 5};
    wefft_problem *problem = &made->problem;
    *problem = (wefft_problem){WEFFT_PROBLEM_INIT, .kind = kinds[min64(choice, 4)], .rank = 3};
    problem->precision = random_one_in(random, 2) ? WEFFT_F32 : WEFFT_F64;
    problem->flags = random_one_in(random, 4) ? WEFFT_IN_PLACE : 0;
    problem->flags |= random_one_in(random, 4) ? WEFFT_OVERWRITE_INPUT : 0;
    if (!made->is_pme) {
        problem->rank = random_one_in(random, 20) ? 1 : (int)random_between(random, 2, 4);
        if (problem->rank > 2 && random_one_in(random, 2))
            problem->batch_axes = 1U << random_between(random, 0, problem->rank - 1);
        problem->direction = (wefft_direction)random_between(random, -1, 1);
        problem->scale = random_one_in(random, 2) ? 0 : 0.5;
        made->op_places = problem->kind >= WEFFT_C2C2C ? 1U << WEFFT_AT_SPECTRUM : 0;
        made->op_places |= random_one_in(random, 4) ? 1U << WEFFT_AT_LOAD : 0;
        made->op_places |= random_one_in(random, 4) ? 1U << WEFFT_AT_STORE : 0;
    }
    choose_shape(random, most_elements, problem);
    lay_out(random, made);
    wefft_problem plain = *problem;
    plain.kind = WEFFT_C2C;
    snprintf(made->text, sizeof made->text, "%s%s%s", names[choice],
             strchr(problem_print(&plain).text, ':'), made->op_places ? " with ops" : "");
}
