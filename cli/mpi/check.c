/* Every rank transforms the whole array by itself in f64, and compares its own box. */
#include "check.h"

#include "device.h"
#include "min_max.h"
#include "scalar.h"
#include "verify/accuracy.h"
#include "world.h"

#include <stdlib.h>
#include <wefft/op.h>

enum { PLACES = WEFFT_AT_STORE + 1, PROBE_SUMS = 2, RUNS = 2 };

/* With fewer elements the L2 error is too erratic for its bound, and only the largest counts. */
enum { LEAST_FOR_L2 = 200 };

/* What the gaps between elements hold. */
static const double GUARD = 12345;

/* Weighs each point by its index and by an array, and sums the squares and the points. */
/* clang-format off */
WEFFT_DEFINE_CODE(probe, 1, 1, PROBE_SUMS,
    real weight = 1 + array[0][offset] / 8;
    for (int axis = 0; axis < (int)setting[0]; axis++)
        weight += parameter[0] * (real)((axis + 1) * index[axis]) / (real)shape[axis];
    sum[0] += re * re + im * im;
    sum[1] += 1;
    re *= weight;
    im *= weight;)
/* clang-format on */

const wefft_pme_step sample_pme_step = {
    WEFFT_PME_STEP_INIT, .cell = {{4, 0, 0}, {1, 5, 0}, {-1, 0.5, 4.5}}, .beta = 3, .prefactor = 2};

wefft_pme_problem pme_problem_of(const wefft_problem *trip) {
    wefft_pme_problem problem = {WEFFT_PME_PROBLEM_INIT, .precision = trip->precision,
                                 .flags = trip->flags};
    memcpy(problem.shape, trip->shape, sizeof problem.shape);
    memcpy(problem.in_strides, trip->in_strides, sizeof problem.in_strides);
    memcpy(problem.out_strides, trip->out_strides, sizeof problem.out_strides);
    return problem;
}

/* One way to run the case: distributed, or whole. */
typedef struct trial {
    const test_case *given;
    wefft_device *device;
    wefft_problem problem;
    wefft_op ops[PLACES];
    part in, out, sums, operands[PLACES];
    wefft_buffer arrays[PLACES];
    wefft_args args;
    wefft_plan *whole;
    wefft_mpi_plan *distributed;
} trial;

static void state_problem(trial *run) {
    wefft_problem *problem = &run->problem;
    memcpy(problem->in_strides, run->in.strides, sizeof problem->in_strides);
    memcpy(problem->out_strides, run->out.strides, sizeof problem->out_strides);
    problem->ops = run->ops;
    for (wefft_op_place place = WEFFT_AT_LOAD; place <= WEFFT_AT_STORE; place++)
        if (run->given->op_places >> place & 1)
            run->ops[problem->op_count++] = (wefft_op){WEFFT_OP_INIT, .place = place,
                                                       .code = &probe, .settings = {problem->rank}};
}

static part whole_array(const wefft_problem *problem, array_side side) {
    part array = part_describe(problem, side);
    part_set_box(&array, &array.box);
    return array;
}

/* Real, dense, and the same for every batch item: what an op's default strides mean. */
static part operand_at(const trial *run, wefft_op_place place) {
    part array = place == WEFFT_AT_LOAD ? run->in : run->out;
    if (place == WEFFT_AT_SPECTRUM) {
        wefft_problem way_out = run->problem;
        way_out.kind = way_out.kind == WEFFT_R2C2R ? WEFFT_R2C : WEFFT_C2C;
        array = whole_array(&way_out, SIDE_OUTPUT);
        if (run->distributed != NULL)
            array.box = wefft_mpi_plan_facts(run->distributed)->spectrum;
    }
    for (int axis = 0; axis < array.rank; axis++) {
        array.box.start[axis] *= !is_batch_axis(&run->problem, axis);
        array.box.count[axis] = is_batch_axis(&run->problem, axis) ? 1 : array.box.count[axis];
    }
    array.width = 1;
    part_set_box(&array, &array.box);
    return array;
}

static bool allocate(trial *run, message *error) {
    static const double parameters[PLACES] = {0.0625, 0.03125, -0.015625};
    int op_count = run->problem.op_count;
    run->args = (wefft_args){WEFFT_ARGS_INIT, .arrays = run->arrays, .array_count = op_count,
                             .parameters = parameters, .parameter_count = op_count};
    for (int i = 0; i < op_count; i++) {
        part *operand = &run->operands[i];
        *operand = operand_at(run, run->ops[i].place);
        if (!part_allocate(run->device, operand, error))
            return false;
        part_fill(operand, run->given->seed + (uint64_t)i, WEFFT_F32);
        run->arrays[i] = operand->device;
        if (!part_upload(run->device, operand, error))
            return false;
    }
    if (run->problem.flags & WEFFT_IN_PLACE) {
        run->in.origin = run->out.origin = max64(run->in.origin, run->out.origin);
        run->in.scalars = run->out.scalars =
            run->in.origin + max64(run->in.scalars, run->out.scalars);
    }
    run->sums = (part){.precision = run->problem.precision,
                       .scalars = run->given->is_pme ? WEFFT_PME_SUM_COUNT : PROBE_SUMS * op_count};
    return part_allocate(run->device, &run->in, error) &&
           part_allocate(run->device, &run->out, error) &&
           part_allocate(run->device, &run->sums, error);
}

static void release(trial *run) {
    wefft_plan_destroy(run->whole);
    wefft_mpi_plan_destroy(run->distributed);
    part_free(run->device, &run->in);
    part_free(run->device, &run->out);
    part_free(run->device, &run->sums);
    for (int i = 0; i < PLACES; i++)
        part_free(run->device, &run->operands[i]);
}

static wefft_status plan_whole(trial *run) {
    wefft_pme_problem pme = pme_problem_of(&run->problem);
    return run->given->is_pme ? wefft_pme_plan_create(NULL, &pme, &run->whole)
                              : wefft_plan_create(NULL, &run->problem, &run->whole);
}

static wefft_status plan_distributed(trial *run) {
    wefft_pme_problem pme = pme_problem_of(&run->problem);
    if (run->given->is_pme)
        return wefft_mpi_pme_plan_create(run->device, MPI_COMM_WORLD, &pme, &run->in.box,
                                         &run->distributed);
    return wefft_mpi_plan_create(run->device, MPI_COMM_WORLD, &run->problem, &run->in.box,
                                 &run->out.box, &run->distributed);
}

static wefft_status execute(const trial *run) {
    if (run->whole != NULL)
        return run->given->is_pme ? wefft_pme_execute(run->whole, &sample_pme_step, &run->args)
                                  : wefft_execute(run->whole, &run->args);
    return run->given->is_pme
               ? wefft_mpi_pme_execute(run->distributed, &sample_pme_step, &run->args)
               : wefft_mpi_execute(run->distributed, &run->args);
}

static void fill_with_guards(const part *array) {
    for (int64_t i = 0; i < array->scalars; i++)
        scalar_store(array->precision, array->host, i, GUARD);
}

static bool run_once(trial *run, uint64_t seed, message *error) {
    bool in_place = run->problem.flags & WEFFT_IN_PLACE;
    fill_with_guards(&run->in);
    fill_with_guards(&run->out);
    part_fill(&run->in, seed, run->given->problem.precision);
    part result = run->out;
    result.device = in_place ? run->in.device : run->out.device;
    run->args.in = part_buffer(&run->in);
    run->args.out = part_buffer(&result);
    run->args.sums = run->sums.scalars > 0 ? run->sums.device : (wefft_buffer){0};
    return all_ok(part_upload(run->device, &run->in, error) &&
                      part_upload(run->device, &run->out, error),
                  error) &&
           all_ok(library_ok(execute(run), error) && part_download(run->device, &result, error) &&
                      part_download(run->device, &run->sums, error),
                  error);
}

/* ---- Comparing ---- */

static double value_at(const part *array, int64_t scalar) {
    return scalar_load(array->precision, array->host, scalar);
}

double compare_parts(const part *found, const part *expected, double bound, double least_rms) {
    double totals[3] = {0}, largest = 0;
    FOR_EACH_POINT(at, found) {
        double squares = 0;
        for (int i = 0; i < found->width; i++) {
            double exact = value_at(expected, part_scalar(expected, &at) + i);
            double difference = value_at(found, part_scalar(found, &at) + i) - exact;
            squares += difference * difference;
            totals[1] += exact * exact;
        }
        largest = isnan(squares) ? INFINITY : fmax(largest, squares);
        totals[0] += squares;
        totals[2] += 1;
    }
    MPI_Allreduce(MPI_IN_PLACE, totals, 3, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    error_sums sums = {totals[0], fmax(totals[1], totals[2] * least_rms * least_rms),
                       sqrt(world_max(largest)), (int64_t)totals[2]};
    error_ratios ratios =
        error_ratios_of(&sums, found->precision == expected->precision ? 2 * bound : bound);
    return world_max(fmax(ratios.largest, sums.elements < LEAST_FOR_L2 ? 0 : ratios.l2));
}

/* As docs/accuracy.md adds it up, with two roundoffs for each probe. docs/pme.md gives the
 * influence function eight at the longest waves, which outweigh the others. */
static double bound_of(const trial *run) {
    int roundoffs = run->given->is_pme ? 8 : 2 * run->problem.op_count;
    return (run->problem.kind >= WEFFT_C2C2C ? 2 : 1) * accuracy_bound(&run->problem, 0) +
           roundoffs * unit_roundoff(run->problem.precision);
}

static bool check_sums(const trial *run, const trial *reference, message *error) {
    for (int i = 0; i < run->sums.scalars; i++) {
        /* The virial's terms cancel, and are each about as large as the energy. */
        double size = value_at(&reference->sums, run->given->is_pme ? WEFFT_PME_ENERGY : i);
        bool is_count = !run->given->is_pme && i % PROBE_SUMS == 1 && size < 0x1p24;
        double found = value_at(&run->sums, i), exact = value_at(&reference->sums, i);
        if (!(fabs(found - exact) <= (is_count ? 0 : 10 * bound_of(run) * size)))
            return FAIL(error, "sum %d is %.17g, and should be %.17g", i, found, exact);
    }
    return true;
}

static bool sums_are_alike(const part *sums, message *error) {
    double first[WEFFT_MAX_SUMS];
    size_t bytes = (size_t)(sums->scalars * scalar_bytes(sums->precision));
    memcpy(first, sums->host, bytes);
    MPI_Bcast(first, (int)bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
    return memcmp(first, sums->host, bytes) == 0 || FAIL(error, "the ranks' sums differ");
}

static void guard_elements(const part *layout, void *host) {
    FOR_EACH_POINT(at, layout) {
        for (int i = 0; i < layout->width; i++)
            scalar_store(layout->precision, host, part_scalar(layout, &at) + i, GUARD);
    }
}

/* This spoils the host's copy of the output. */
static bool check_gaps(const trial *run, message *error) {
    guard_elements(&run->out, run->out.host);
    if (run->problem.flags & WEFFT_IN_PLACE)
        guard_elements(&run->in, run->out.host);
    for (int64_t i = 0; i < run->out.scalars; i++)
        if (value_at(&run->out, i) != GUARD)
            return FAIL(error, "rank %d: a gap in the output was written", world_rank());
    return true;
}

static bool check_input(const trial *run, message *error) {
    if (run->problem.flags & (WEFFT_IN_PLACE | WEFFT_OVERWRITE_INPUT))
        return true;
    size_t bytes = (size_t)(run->in.scalars * scalar_bytes(run->in.precision));
    part now = run->in;
    now.host = malloc(bytes + 1);
    bool ok = (now.host != NULL || FAIL(error, "out of memory")) &&
              part_download(run->device, &now, error) &&
              (memcmp(now.host, run->in.host, bytes) == 0 ||
               FAIL(error, "rank %d: the input was changed", world_rank()));
    free(now.host);
    return ok;
}

static bool judge(const trial *run, const trial *reference, double *worst, message *error) {
    /* A few outputs can happen to be small, but their errors follow what was added up. */
    double least_rms = run->given->is_pme ? 0 : 0.125 * sqrt((double)transform_size(&run->problem));
    double ratio = compare_parts(&run->out, &reference->out, bound_of(run), least_rms);
    *worst = fmax(*worst, ratio);
    if (!(ratio <= 1))
        return FAIL(error, "the error is %.3g times its bound", ratio);
    return all_ok(sums_are_alike(&run->sums, error) && check_sums(run, reference, error) &&
                      check_gaps(run, error) && check_input(run, error),
                  error);
}

bool check_case(wefft_device *device, const test_case *given, double *worst, message *error) {
    trial run = {given, device, given->problem, .in = given->in, .out = given->out};
    trial reference = {given, NULL, .problem = given->problem};
    reference.problem.precision = WEFFT_F64;
    reference.problem.flags = 0;
    reference.in = whole_array(&reference.problem, SIDE_INPUT);
    reference.out = whole_array(&reference.problem, SIDE_OUTPUT);
    state_problem(&run);
    state_problem(&reference);
    bool ok = library_ok(plan_distributed(&run), error) &&
              all_ok(allocate(&run, error) && allocate(&reference, error) &&
                         library_ok(plan_whole(&reference), error),
                     error);
    for (uint64_t i = 0; i < RUNS && ok; i++) {
        uint64_t seed = hash_mix(hash_mix(given->seed, 0), i);
        ok = run_once(&reference, seed, error) && run_once(&run, seed, error) &&
             judge(&run, &reference, worst, error);
    }
    release(&run);
    release(&reference);
    return ok;
}
