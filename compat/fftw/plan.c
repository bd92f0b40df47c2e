/* A plan's life: it picks an engine, and lends it a workspace for each execution. */
#include "plan.h"

#include "common/log.h"
#include "engine.h"
#include "foreign.h"
#include "threading.h"
#include "workspaces.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* The problem made ready for one placement. */
typedef struct program {
    void *state;
    workspaces pool;
} program;

struct plan {
    const engine *engine; /* first, since it tells this library's plans from the real one's */
    wefft_device *device;
    /* Indexed by whether it is in place. FFTW forbids new arrays of the other placement, but often
     * gets them right, so programs come to rely on that. The second is made on first use. */
    _Atomic(program *) programs[2];
    problem problem;
};

static bool is_own(const plan *self) {
    return self->engine == &dft_engine || self->engine == &r2r_engine;
}

static void destroy_program(const engine *runner, program *made) {
    if (!made)
        return;
    runner->destroy(made->state);
    workspaces_destroy(&made->pool);
    free(made);
}

static program *create_program(const plan *self, bool in_place) {
    program *made = malloc(sizeof *made);
    size_t bytes = 0;
    void *state =
        made ? self->engine->create(&self->problem, in_place, self->device, &bytes) : NULL;
    if (!state) {
        free(made);
        return NULL;
    }
    made->state = state;
    if (workspaces_create(&made->pool, bytes))
        return made;
    compat_log("fftw", "no plan: no memory for a workspace of %zu bytes", bytes);
    destroy_program(self->engine, made);
    return NULL;
}

/* Whether split arrays are in place in one part only, or have their parts exchanged. */
static bool is_partly_in_place(const request *asked) {
    const arrays *data = &asked->arrays;
    if (!asked->split || !data->in || !data->out)
        return false;
    if (data->in == data->out_imag || data->in_imag == data->out)
        return true;
    return asked->transform == C2C && is_in_place(data) != (data->in_imag == data->out_imag);
}

plan *plan_create(const problem *whole) {
    if (is_partly_in_place(&whole->request)) {
        compat_log("fftw", "no plan: the split arrays are only partly in place");
        return NULL;
    }
    plan *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (plan){.engine = whole->request.transform == R2R ? &r2r_engine : &dft_engine,
                   .problem = *whole};
    bool in_place = is_in_place(&whole->request.arrays);
    if (threading_open_device(&self->device) == WEFFT_OK)
        self->programs[in_place] = create_program(self, in_place);
    if (self->programs[in_place])
        return self;
    plan_destroy(self);
    return NULL;
}

void plan_destroy(plan *self) {
    if (!self)
        return;
    if (!is_own(self)) {
        foreign_destroy(self);
        return;
    }
    destroy_program(self->engine, self->programs[false]);
    destroy_program(self->engine, self->programs[true]);
    wefft_device_close(self->device);
    free(self);
}

/* FFTW's interface cannot report a failed execution, and returning would pass off stale data. */
static _Noreturn void fail(void) {
    fprintf(stderr, "wefft fftw: cannot execute the plan: %s\n", wefft_last_error());
    abort();
}

static program *add_program(plan *self, bool in_place) {
    program *made = create_program(self, in_place);
    if (!made)
        fail();
    program *rival = NULL;
    if (atomic_compare_exchange_strong(&self->programs[in_place], &rival, made))
        return made;
    destroy_program(self->engine, made);
    return rival;
}

void plan_run_on(plan *self, const arrays *data) {
    if (!is_own(self)) {
        foreign_run_on(self, data);
        return;
    }
    program *chosen = self->programs[is_in_place(data)];
    if (!chosen)
        chosen = add_program(self, is_in_place(data));
    void *workspace = workspaces_borrow(&chosen->pool);
    if (self->engine->run(chosen->state, data, workspace, chosen->pool.bytes) != WEFFT_OK)
        fail();
    workspaces_return(&chosen->pool, workspace);
}

void plan_run(plan *self) {
    if (is_own(self))
        plan_run_on(self, &self->problem.request.arrays);
    else
        foreign_run(self);
}

const problem *plan_problem(const plan *self) {
    return self && is_own(self) ? &self->problem : NULL;
}
