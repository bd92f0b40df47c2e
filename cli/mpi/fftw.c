/* The few calls of FFTW's MPI interface that the race needs. */
#include "fftw.h"

#include "library.h"
#include "world.h"

#include <stdio.h>
#include <stdlib.h>

enum { MEASURE = 0, TRANSPOSED_IN = 1 << 29, TRANSPOSED_OUT = 1 << 30 };

struct fftw_peer {
    void (*init)(void);
    ptrdiff_t (*local_size)(int, const ptrdiff_t *, MPI_Comm, ptrdiff_t *, ptrdiff_t *, ptrdiff_t *,
                            ptrdiff_t *);
    void *(*plan_complex)(int, const ptrdiff_t *, void *, void *, MPI_Comm, int, unsigned);
    void *(*plan_real)(int, const ptrdiff_t *, void *, void *, MPI_Comm, unsigned);
    void (*execute)(void *), (*destroy)(void *);
    wefft_problem problem;
    unsigned flags;
    void *plan;
};

static bool load(fftw_peer *peer, message *error) {
    const char *suffix = peer->problem.precision == WEFFT_F32 ? "f" : "";
    bench_symbol symbols[] = {
        {"mpi_init", &peer->init},
        {"mpi_local_size_transposed", &peer->local_size},
        {"mpi_plan_dft", &peer->plan_complex},
        {peer->problem.kind == WEFFT_C2R ? "mpi_plan_dft_c2r" : "mpi_plan_dft_r2c",
         &peer->plan_real},
        {"execute", &peer->execute},
        {"destroy_plan", &peer->destroy},
        {NULL, NULL}};
    char file[32], names[sizeof symbols / sizeof *symbols][48];
    for (int i = 0; symbols[i].name != NULL; i++) {
        snprintf(names[i], sizeof names[i], "fftw%s_%s", suffix, symbols[i].name);
        symbols[i].name = names[i];
    }
    snprintf(file, sizeof file, "libfftw3%s_mpi.so.3", suffix);
    return bench_library_load((const char *[]){file, NULL}, symbols, error);
}

static bool check_problem(const wefft_problem *problem, message *reason) {
    bool usual_sign = problem->kind == WEFFT_C2C || problem->direction == WEFFT_DEFAULT_DIRECTION;
    return (problem->kind <= WEFFT_C2R && problem->rank >= 2 && problem->batch_axes == 0 &&
            problem->scale == 0 && usual_sign) ||
           FAIL(reason, "it is raced only on plain transforms of two or more axes");
}

/* Slabs along `axis`, which is then the slowest in memory. Real rows are always padded. */
static void lay_out(part *array, int axis, ptrdiff_t start, ptrdiff_t count, ptrdiff_t room) {
    array->box.start[axis] = count > 0 ? start : 0;
    array->box.count[axis] = count;
    int64_t elements = 1;
    for (int i = array->rank - 1; i >= 0; i--) {
        int next = i < 2 ? i ^ axis : i;
        bool is_padded = array->width == 1 && next == array->rank - 1;
        array->strides[next] = elements;
        elements *= is_padded ? 2 * (array->shape[next] / 2 + 1) : array->box.count[next];
    }
    array->scalars = 2 * room;
}

fftw_peer *fftw_peer_open(const wefft_problem *problem, bool transposed, part *in, part *out,
                          message *reason) {
    fftw_peer *peer = calloc(1, sizeof *peer);
    if (peer != NULL)
        peer->problem = *problem;
    if (!all_ok((peer != NULL || FAIL(reason, "out of memory")) && check_problem(problem, reason) &&
                    load(peer, reason),
                reason)) {
        free(peer);
        return NULL;
    }
    peer->init();
    bool is_c2r = problem->kind == WEFFT_C2R;
    part *spectrum = is_c2r ? in : out;
    ptrdiff_t shape[WEFFT_MAX_RANK], counts[2], starts[2];
    for (int axis = 0; axis < problem->rank; axis++)
        shape[axis] = spectrum->shape[axis];
    ptrdiff_t room = peer->local_size(problem->rank, shape, MPI_COMM_WORLD, &counts[0], &starts[0],
                                      &counts[1], &starts[1]);
    lay_out(is_c2r ? out : in, 0, starts[0], counts[0], room);
    lay_out(spectrum, transposed, starts[transposed], counts[transposed], room);
    if (transposed)
        peer->flags = is_c2r ? TRANSPOSED_IN : TRANSPOSED_OUT;
    return peer;
}

bool fftw_peer_plan(fftw_peer *peer, void *in, void *out, message *error) {
    const wefft_problem *problem = &peer->problem;
    ptrdiff_t shape[WEFFT_MAX_RANK];
    for (int axis = 0; axis < problem->rank; axis++)
        shape[axis] = problem->shape[axis];
    unsigned flags = MEASURE | peer->flags;
    int sign = problem->direction == WEFFT_BACKWARD ? 1 : -1;
    peer->plan =
        problem->kind == WEFFT_C2C
            ? peer->plan_complex(problem->rank, shape, in, out, MPI_COMM_WORLD, sign, flags)
            : peer->plan_real(problem->rank, shape, in, out, MPI_COMM_WORLD, flags);
    return all_ok(peer->plan != NULL || FAIL(error, "FFTW-MPI made no plan"), error);
}

void fftw_peer_execute(const fftw_peer *peer) {
    peer->execute(peer->plan);
}

void fftw_peer_close(fftw_peer *peer) {
    if (peer != NULL && peer->plan != NULL)
        peer->destroy(peer->plan);
    free(peer);
}
