/* What the solvers' tests share: their command line, guarded runs on any layout, and the accuracy
 * bound. None of it needs cmocka, and the first failure ends the program. */
#ifndef WEFFT_TESTS_SOLVERS_HARNESS_H
#define WEFFT_TESTS_SOLVERS_HARNESS_H

#include "api/sample.h"
#include "verify/random.h"
#include "verify/reference.h"

#include <string.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define REQUIRE_INVALID(call, words)                                                               \
    REQUIRE((call) == WEFFT_ERROR_INVALID && strstr(wefft_last_error(), words))

/* The test's main function, for the arguments DEVICE [CASES [SEED [MOST_POINTS]]]. With no cases it
 * runs the fixed checks. A random case depends on its own seed alone, which it prints, and half of
 * them run under shrunken WEFFT_LIMITS. */
int run_solver_test(int argc, char **argv, void (*fixed_checks)(wefft_device *),
                    void (*random_case)(wefft_device *, random_stream *, int64_t most_points));

/* Switches the traps for invalid operations, division by zero and overflow, where there are any. */
void trap_exceptions(bool enabled);

/* An H100 that need not be present. Without NVRTC it is NULL, and `subject` is reported as skipped.
 */
wefft_device *open_target_if_present(const char *subject);

/* A file in the folder that WEFFT_TEST_DATA names, by default ../shared/data beside the sources. If
 * it is absent the result is NULL, and `subject` is reported as skipped. Valid until the next call.
 */
const char *data_file(const char *name, const char *subject);

/* ---- Arrays ---- */

/* Its values are kept apart, as wides in C order. */
typedef struct strided {
    int rank;
    int64_t shape[WEFFT_MAX_RANK], strides[WEFFT_MAX_RANK];
    wefft_precision precision;
    bool is_complex, is_split;
} strided;

int64_t element_count(const strided *array);

/* Each length is from 1 up, often smooth, and their product is up to about `most_points`. */
void choose_shape(random_stream *random, int64_t most_points, strided *array);

void make_dense(strided *array);

/* Dense, or with gaps, reversed axes and any order of them. Returns whether it is dense. */
bool choose_strides(random_stream *random, strided *array);

/* In [-1, 1], and exact in the array's precision. */
wide *random_values(random_stream *random, const strided *array);

/* The DFT of a dense array along the axes that are not in `batch_axes`. */
void transform_values(wide *values, const strided *array, uint32_t batch_axes, int sign);

/* Host memory that holds NaN except at its arrays' elements. Positions count scalars. */
typedef struct image {
    char *memory;
    int64_t bytes, origin, imag_origin;
    int scalar_bytes;
} image;

/* Has room for `array` and for `other`, which may be NULL, and holds `values` unless it is NULL. */
image image_create(const strided *array, const strided *other, const wide *values);

/* ---- Runs ---- */

/* An image on the device, and what it held before and after the run. */
typedef struct resident {
    image before, after;
    wefft_buffer real, imag;
} resident;

/* As image_create. */
resident send_array(wefft_device *device, const strided *array, const strided *other,
                    const wide *values);

/* Frees the image and returns its values. Nothing may have changed but an output's elements. */
wide *receive_array(wefft_device *device, resident *sent, const strided *array, bool is_output);

typedef struct guarded_run {
    wefft_device *device;
    const wefft_plan *plan;
    uint32_t flags; /* of the problem */
    strided in, out;
    const wide *input;
    const wide *old_output; /* or NULL */

    /* If set, it is called instead of wefft_execute. */
    wefft_status (*execute)(const wefft_plan *plan, wefft_args *args, const void *data);
    const void *data;
} guarded_run;

/* Runs with the traps on, and with NaN in the gaps, the output and any workspace of the caller's.
 * Nothing may change that should not. Returns the output's values. */
wide *run_guarded(const guarded_run *run);

/* ---- Accuracy ---- */

/* The bound of docs/accuracy.md for one transform of this shape. */
double transform_bound(const strided *array, uint32_t batch_axes);

/* The errors' RMS may be `allowed`, and the largest ten times that. For the RMS, small arrays are
 * pooled. */
void require_close(const wide *actual, const wide *exact, int64_t count, long double allowed);

#endif
