/* A kind of plan, behind the few calls that every stress test needs. The library has one list of
 * them, and each drop-in another. */
#ifndef WEFFT_TESTS_STRESS_SUBJECT_H
#define WEFFT_TESTS_STRESS_SUBJECT_H

#include <stdbool.h>
#include <wefft/wefft.h>

typedef struct subject subject;

/* A subject on a device, at one size. Its arrays hold two scalars for each point of the shape. */
typedef struct scene {
    const subject *subject;
    wefft_device *device;
    const int64_t *shape;
    void *basis; /* what its plans share, if anything */
} scene;

typedef struct subject_calls {
    wefft_status (*create)(const scene *where, void **plan);
    /* `args` has in, out, the queue and perhaps a workspace. `spare` is one more input. */
    wefft_status (*execute)(const scene *where, void *plan, wefft_args args, wefft_buffer spare);
    void (*destroy)(void *plan);

    /* These may be NULL. */
    wefft_status (*create_basis)(scene *where);
    void (*destroy_basis)(scene *where);

    bool is_foreign; /* its plan is no wefft_plan, but TRANSFORM gives the same result */
    bool is_private; /* its plan must not run on two threads at once */
} subject_calls;

struct subject {
    const char *name;
    const subject_calls *calls;
    int kind; /* for the calls to interpret */
    wefft_precision precision;
    int64_t shapes[2][3]; /* small and large; a length of 1 is no axis */
    uint32_t flags;
    bool is_optional; /* it runs only when named */
};

/* The kind of a drop-in's transform that TRANSFORM does not have. */
enum { NO_NATIVE_KIND = -1 };

extern const subject SUBJECTS[]; /* the last has no name */

/* The sums follow the output. */
enum { SUM_ROOM = 16 };

static inline int64_t array_scalars(const scene *where) {
    return 2 * where->shape[0] * where->shape[1] * where->shape[2];
}

static inline int64_t bytes_per_scalar(const scene *where) {
    return where->subject->precision == WEFFT_F64 ? sizeof(double) : sizeof(float);
}

static inline wefft_buffer scalars_into(const scene *where, wefft_buffer array, int64_t scalars) {
    return (wefft_buffer){array.handle, array.offset + scalars * bytes_per_scalar(where)};
}

/* ---- transforms.c ---- */

extern const subject_calls TRANSFORM, WITH_OPS;

wefft_status execute_plain(const scene *where, void *plan, wefft_args args, wefft_buffer spare);
void destroy_plan(void *plan);

#define LIBRARY_CALLS(creator, executor)                                                           \
    .create = (creator), .execute = (executor), .destroy = destroy_plan

/* For a drop-in, whose own codes its own tests check. */
static inline wefft_status foreign_status(bool succeeded) {
    wefft_set_last_error(succeeded ? "" : "the drop-in failed, as if out of memory");
    return succeeded ? WEFFT_OK : WEFFT_ERROR_OUT_OF_MEMORY;
}

#endif
