/* Builds a plan's GPU program: from the cache if it can, and otherwise by searching. */
#include "api/packed_plan.h"
#include "api/plan_key.h"
#include "base/error.h"
#include "base/integer.h"
#include "plan/planner.h"
#include "runtime/memory_cache.h"

#include <stdlib.h>
#include <string.h>

/* ---- From a choice ---- */

static wefft_status generate(wefft_plan *plan, const wf_choice *choice, wf_launch_list *launches) {
    wf_pass_list *passes = &plan->passes;
    WF_TRY(wf_plan_recipe(&plan->request.recipe, &choice->limits, wf_gpu_pass_cost, passes));
    WF_TRY(wf_check_host_memory(plan));
    for (int i = 0; i < wf_min(passes->pass_count, WF_PICKED_PASSES); i++)
        passes->passes[i].pick = choice->picks[i];
    return wf_gpu_generate(passes, &choice->limits, plan->device->gpu->driver->dialect, launches);
}

static wefft_status load(wefft_plan *plan, const wf_launch_list *launches, wf_fit *fit) {
    wf_lay_out_workspace(plan, launches->scratch_bytes, launches->partial_bytes);
    return wf_gpu_program_create(plan->device->gpu, launches, plan->passes.precision,
                                 plan->passes.scale, &plan->gpu, fit);
}

wefft_status wf_try_for_gpu(wefft_plan *plan, const wf_choice *choice, wf_launch_list *launches,
                            wf_fit *fit) {
    *launches = (wf_launch_list){0};
    *fit = WF_FITS;
    WF_TRY(generate(plan, choice, launches));
    return load(plan, launches, fit);
}

void wf_unbuild_for_gpu(wefft_plan *plan) {
    wf_gpu_program_destroy(plan->gpu);
    plan->gpu = NULL;
    wf_pass_list_free(&plan->passes);
    free(plan->recalled.pass_text);
    plan->recalled.pass_text = NULL;
}

/* ---- From the cache ---- */

/* The launches may have been made for another card of the architecture. A kernel that could start
 * early runs just as well if it does not. */
static bool adapt_to_card(wf_launch_list *list, const wf_limits *card) {
    for (int i = 0; i < list->count; i++) {
        wf_launch *launch = &list->launches[i];
        launch->early &= card->early_launch;
        if (launch->threads > card->threads || launch->cluster > card->cluster ||
            launch->local_bytes > card->tile_bytes)
            return false;
    }
    return true;
}

static bool load_recalled(wefft_plan *plan, wf_launch_list *launches) {
    wf_fit fit;
    return adapt_to_card(launches, &plan->device->gpu->limits) &&
           load(plan, launches, &fit) == WEFFT_OK;
}

static bool restore_unpacked(wefft_plan *plan, wf_unpacked_plan *unpacked) {
    if (unpacked->has_launches) {
        plan->passes.pass_count = unpacked->pass_count;
        plan->recalled.traffic = unpacked->traffic;
        plan->recalled.pass_text = strdup(unpacked->pass_text);
        return plan->recalled.pass_text && load_recalled(plan, &unpacked->launches);
    }
    wf_launch_list launches = {0};
    wf_pass_list_free(&plan->passes);
    bool restored =
        generate(plan, &unpacked->choice, &launches) == WEFFT_OK && load_recalled(plan, &launches);
    wf_launch_list_free(&launches);
    return restored;
}

static bool restore(wefft_plan *plan, wf_slice packed, const wf_limits *limits, wf_choice *choice) {
    wf_unpacked_plan unpacked = {0};
    bool restored = wf_outline_recipe(&plan->request.recipe, &plan->passes) == WEFFT_OK &&
                    wf_unpack_plan(packed, limits, &plan->passes, &unpacked) &&
                    restore_unpacked(plan, &unpacked);
    free(unpacked.launches.launches);
    if (restored)
        *choice = unpacked.choice;
    else
        wf_unbuild_for_gpu(plan);
    return restored;
}

static void free_packed(wf_gpu *gpu, void *packed) {
    (void)gpu;
    free(packed);
}

/* The value is a wf_slice, followed by its bytes. */
static void keep_in_memory(wf_gpu *gpu, wf_cached *cached, wf_slice packed) {
    wf_slice *kept = malloc(sizeof *kept + packed.size);
    if (!kept)
        return;
    *kept = (wf_slice){memcpy(kept + 1, packed.data, packed.size), packed.size};
    wf_cache_fill(gpu, cached, kept, (int64_t)packed.size, free_packed);
}

/* Any trouble is a miss: if it is real, planning afresh meets it again and reports it. */
static bool recall(wefft_plan *plan, const wf_limits *limits, bool measured, wf_choice *choice) {
    wf_gpu *gpu = plan->device->gpu;
    wf_bytes key = wf_plan_key(gpu, &plan->request.recipe, limits, measured), stored = {0};
    wf_cached *cached = NULL;
    bool hit = wf_cache_claim(gpu, &key, true, &cached) == WEFFT_OK;
    if (hit && cached->value) {
        hit = restore(plan, *(const wf_slice *)cached->value, limits, choice);
    } else if (hit) {
        hit = wf_disk_read(wf_cache_disk(gpu), cached->key, gpu->compiler.version, &stored) &&
              restore(plan, wf_slice_of(&stored), limits, choice);
        if (hit)
            keep_in_memory(gpu, cached, wf_slice_of(&stored));
    }
    wf_cache_release(gpu, cached);
    free(stored.data);
    free(key.data);
    return hit;
}

/* A plan made for the architecture's named target. In a directory that merely collects what has
 * run, taking one would make a card's plan depend on history, so that is the last resort. */
static bool recall_precompiled(wefft_plan *plan, wf_choice *choice) {
    const wf_gpu *gpu = plan->device->gpu;
    const wf_disk *disk = wf_cache_disk(gpu);
    bool asked_for = disk->named && disk->mode == WF_DISK_READ_ONLY;
    wf_limits limits = gpu->target_limits;
    return limits.threads > 0 && (asked_for || !wf_has_compiler(gpu)) &&
           wf_complete_gpu_limits(wf_arithmetic(plan->request.storage), &limits) == WEFFT_OK &&
           recall(plan, &limits, false, choice);
}

static wefft_status remember(const wefft_plan *plan, const wf_limits *limits, bool measured,
                             const wf_choice *choice, const wf_launch_list *launches) {
    wf_gpu *gpu = plan->device->gpu;
    wf_bytes key = wf_plan_key(gpu, &plan->request.recipe, limits, measured);
    wf_bytes packed = wf_pack_plan(plan, choice, launches);
    wf_cached *cached = NULL;
    wefft_status status =
        packed.failed ? WF_OUT_OF_HOST_MEMORY() : wf_cache_claim(gpu, &key, false, &cached);
    if (status == WEFFT_OK)
        status = wf_disk_write(wf_cache_disk(gpu), wf_slice_of(&key), gpu->compiler.version,
                               wf_slice_of(&packed));
    if (status == WEFFT_OK && cached && !cached->value)
        keep_in_memory(gpu, cached, wf_slice_of(&packed));
    wf_cache_release(gpu, cached);
    free(packed.data);
    free(key.data);
    return status;
}

/* ---- Afresh ---- */

/* Returns false if the limits are as they should be, or cannot be made any better. */
static bool revise_limits(const wefft_plan *plan, wf_fit fit, wf_limits *limits) {
    /* Each step costs another compilation and some occupancy; a spill costs a third of the speed.
     */
    enum { REGISTER_STEP = 24, MOST_SPARE_REGISTERS = 48 };
    if (fit != WF_FITS) {
        int *exceeded = fit == WF_CLUSTER_TOO_LARGE ? &limits->cluster : &limits->threads;
        *exceeded /= 2;
        return *exceeded > 0;
    }
    limits->spare_registers += REGISTER_STEP;
    return plan->gpu && wf_gpu_program_spills(plan->gpu) &&
           limits->spare_registers <= MOST_SPARE_REGISTERS;
}

/* Only a compiled kernel knows how large its blocks can be and whether it has enough registers, so
 * planning may have to start over. */
static wefft_status search(wefft_plan *plan, const wf_limits *limits, wf_choice *choice) {
    wf_limits next = *limits;
    for (;;) {
        wf_fit fit;
        wf_launch_list launches;
        *choice = (wf_choice){.limits = next};
        wefft_status status = wf_try_for_gpu(plan, choice, &launches, &fit);
        bool settled = !revise_limits(plan, fit, &next);
        if (settled && status == WEFFT_OK)
            status = remember(plan, limits, false, choice, &launches);
        wf_launch_list_free(&launches);
        if (settled)
            return status;
        wf_unbuild_for_gpu(plan);
    }
}

static wefft_status build_winner(wefft_plan *plan, const wf_limits *limits,
                                 const wf_choice *winner) {
    wf_fit fit;
    wf_launch_list launches;
    wf_unbuild_for_gpu(plan);
    wefft_status status = wf_try_for_gpu(plan, winner, &launches, &fit);
    if (status == WEFFT_OK)
        status = remember(plan, limits, true, winner, &launches);
    wf_launch_list_free(&launches);
    return status;
}

wefft_status wf_build_for_gpu(wefft_plan *plan, const wf_limits *limits) {
    wf_choice choice;
    bool measured = plan->request.measured;
    if (measured && recall(plan, limits, true, &choice))
        return WEFFT_OK;
    bool own = recall(plan, limits, false, &choice);
    /* A race starts from the card's own limits. */
    if (!own && !(measured && wf_has_compiler(plan->device->gpu)) &&
        recall_precompiled(plan, &choice))
        return WEFFT_OK;
    if (!own)
        WF_TRY(search(plan, limits, &choice));
    return measured && wf_measure_plan(plan, &choice) ? build_winner(plan, limits, &choice)
                                                      : WEFFT_OK;
}
