/* Transforms of an array that is spread over MPI ranks. They are in libwefft_mpi.
 *
 *     wefft_problem problem = {WEFFT_PROBLEM_INIT, .rank = 3, .shape = {256, 256, 256}};
 *     wefft_box in, out;
 *     wefft_mpi_split(3, problem.shape, 1 << 2, ranks, me, &in);  // whole along z
 *     wefft_mpi_split(3, problem.shape, 1 << 0, ranks, me, &out); // whole along x: "transposed"
 *     wefft_mpi_plan_create(device, MPI_COMM_WORLD, &problem, &in, &out, &plan);
 *     wefft_mpi_execute(plan, &(wefft_args){WEFFT_ARGS_INIT, .in = x, .out = y});
 *
 * Creating, executing and destroying a plan are collective. If one rank fails, all get its status,
 * and its message from wefft_last_error. docs/mpi.md is the manual. */
#ifndef WEFFT_MPI_H
#define WEFFT_MPI_H

#include <mpi.h>
#include <wefft/box.h>
#include <wefft/pme.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Proposes box number `part` of `parts` that tile an array and do not cut the axes whose bits are
 * set in `whole_axes`: slabs if they come out even enough, else pencils. It does not call MPI. */
WEFFT_API wefft_status wefft_mpi_split(int rank, const int64_t *shape, uint32_t whole_axes,
                                       int parts, int part, wefft_box *box);

/* It owns its scratch, so it runs one execution at a time. */
typedef struct wefft_mpi_plan wefft_mpi_plan;

/* The problem has the whole array's shape, and the strides of this rank's two boxes; all zero means
 * dense C order in the box, with no padding. The ranks' boxes must tile each array, whose halved
 * axis has n/2+1 points if it is complex. An op's code sees the whole array's index and shape, but
 * its offset, and so its arrays, cover this rank's box. The device must outlive the plan. */
WEFFT_API wefft_status wefft_mpi_plan_create(wefft_device *device, MPI_Comm comm,
                                             const wefft_problem *problem, const wefft_box *in,
                                             const wefft_box *out, wefft_mpi_plan **plan);

/* Returns with the result, on a GPU too. args.sums gets the totals over all ranks, with the same
 * bits on each. The buffers of an empty box may be left empty. */
WEFFT_API wefft_status wefft_mpi_execute(wefft_mpi_plan *plan, const wefft_args *args);

/* As in wefft/pme.h. Each rank wants the potential in the box in which it holds the charges. */
WEFFT_API wefft_status wefft_mpi_pme_plan_create(wefft_device *device, MPI_Comm comm,
                                                 const wefft_pme_problem *problem,
                                                 const wefft_box *box, wefft_mpi_plan **plan);
WEFFT_API wefft_status wefft_mpi_pme_execute(wefft_mpi_plan *plan, const wefft_pme_step *step,
                                             const wefft_args *args);

/* Before MPI_Finalize. NULL is ignored. */
WEFFT_API void wefft_mpi_plan_destroy(wefft_mpi_plan *plan);

/* One execution on this rank. */
typedef struct wefft_mpi_facts {
    int exchanges;
    int64_t messages, bytes_sent; /* to other ranks */
    int64_t largest_box_bytes;    /* of the boxes that it holds along the way */
    int64_t scratch_bytes;        /* on the device, with the local plans' workspace */
    int64_t staging_bytes;        /* on the host, where MPI cannot reach the device */
    wefft_box spectrum;           /* of a round trip: where the ops at the spectrum run */
} wefft_mpi_facts;

/* They live as long as the plan, and the struct grows only at its end. */
WEFFT_API const wefft_mpi_facts *wefft_mpi_plan_facts(const wefft_mpi_plan *plan);

#ifdef __cplusplus
}
#endif

#endif
