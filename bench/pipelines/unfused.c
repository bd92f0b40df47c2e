/* Runs a recipe with any peer's transforms and the device's helpers. */
#include "pipelines/contenders.h"

#include "backend.h"
#include "min_max.h"
#include "pipelines/recipe.h"

#include <stdlib.h>

typedef struct baseline {
    wefft_device *device;
    const bench_peer *library;
    const bench_helper_runner *helpers;
    bench_recipe recipe;
    int prepared; /* the number of stages */
    void *states[BENCH_MAX_STAGES];
} baseline;

static void destroy(void *state) {
    baseline *made = state;
    for (int i = 0; i < made->prepared; i++) {
        bench_stage_kind kind = made->recipe.stages[i].kind;
        if (kind == BENCH_TRANSFORM && made->library->destroy)
            made->library->destroy(made->states[i]);
        if (kind == BENCH_HELPER && made->helpers->destroy)
            made->helpers->destroy(made->states[i]);
    }
    bench_recipe_free(made->device, &made->recipe);
    free(made);
}

/* A peer knows no arrays but the site's. */
static bench_site site_of(const bench_site *site, const bench_stage *stage) {
    bench_site moved = *site;
    moved.in = (wefft_buffer){stage->from, 0};
    moved.out = (wefft_buffer){stage->to, 0};
    return moved;
}

static bool prepare_stage(const bench_site *site, const baseline *made, const bench_stage *stage,
                          bench_plan *plan, message *error) {
    if (stage->kind == BENCH_HELPER && made->helpers->prepare)
        return made->helpers->prepare(site, &stage->helper, &plan->state, error);
    if (stage->kind != BENCH_TRANSFORM || !made->library->plan)
        return true;
    bench_site moved = site_of(site, stage);
    return made->library->plan(&moved, &stage->transform, plan, error);
}

static bool prepare_stages(const bench_site *site, baseline *made, int64_t *workspace_bytes,
                           message *error) {
    const bench_recipe *recipe = &made->recipe;
    while (made->prepared < recipe->stage_count) {
        bench_plan plan = {0};
        if (!prepare_stage(site, made, &recipe->stages[made->prepared], &plan, error))
            return false;
        made->states[made->prepared++] = plan.state;
        *workspace_bytes = max64(*workspace_bytes, plan.workspace_bytes);
    }
    return !recipe->zeros || made->helpers->clear(site, recipe->zeros, recipe->zero_bytes, error);
}

static bool make_plan(const bench_site *site, const bench_problem *problem, bench_plan *plan,
                      message *error) {
    if (!site->backend->helpers)
        return FAIL(error, "there are no helper kernels for %s", site->backend->name);
    if (problem->library->in_place_only)
        return FAIL(error, "pipelines need transforms out of place");
    baseline *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL(error, "out of memory");
    made->device = site->device;
    made->library = problem->library;
    made->helpers = site->backend->helpers;
    int64_t workspace_bytes = 0;
    if (!bench_recipe_create(site, problem->fixture, &made->recipe, error) ||
        !prepare_stages(site, made, &workspace_bytes, error)) {
        destroy(made);
        return false;
    }
    *plan = (bench_plan){.state = made, .workspace_bytes = workspace_bytes};
    return true;
}

static void *in_part(const bench_site *site, void *array, int64_t part_offset) {
    bool has_parts = array == site->in.handle || array == site->out.handle;
    return has_parts ? (char *)array + part_offset : array;
}

static bool run_stage(const bench_site *site, const baseline *made, int index, int64_t part_offset,
                      message *error) {
    const bench_stage *stage = &made->recipe.stages[index];
    if (stage->kind == BENCH_CLEAR)
        return made->helpers->clear(site, stage->to, stage->bytes, error);
    if (stage->kind == BENCH_HELPER)
        return made->helpers->run(site, &stage->helper, made->states[index],
                                  in_part(site, stage->to, part_offset),
                                  in_part(site, stage->from, part_offset), error);
    bench_site moved = site_of(site, stage);
    return made->library->run(&moved, &stage->transform, made->states[index], error);
}

static bool run(const bench_site *site, const bench_problem *problem, void *state, message *error) {
    const baseline *made = state;
    int64_t part_bytes = problem->bytes / made->recipe.parts;
    for (int64_t part = 0; part < made->recipe.parts; part++)
        for (int i = 0; i < made->recipe.stage_count; i++)
            if (!run_stage(site, made, i, part * part_bytes, error))
                return false;
    return true;
}

const bench_peer bench_unfused_peer = {
    .name = "unfused", .plan = make_plan, .run = run, .destroy = destroy};
