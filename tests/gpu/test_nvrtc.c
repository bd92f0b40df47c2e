/* Compiles kernels of every kind with NVRTC, for cards that need not be present. */
#include "api/check.h"
#include "gpu/drivers/nvrtc.h"
#include "gpu/planning.h"
#include "gpu/traits.h"

#include <limits.h>
#include <stdlib.h>

typedef struct example {
    const char *problem;
    const char *limits; /* as WEFFT_LIMITS; they make the route certain, and the kernels small */
    const char *text;   /* in the plan's description or its source, to show that it is the kind */
} example;

static const example ON_EVERY_CARD[] = {
    {"c2c:f32:4x1,axes=1", "", "phases: copy"},
    {"c2c:f32:120,batch=1000,scale=0.5,split", "", "from_imag["},
    {"c2c:f64:17,batch=1000,inplace", "", "DFT 17"},
    {"r2c:f16:210,batch=1000", "", "cvt.rn.f16"},
    {"c2r:bf16:12x10,batch=1000", "", "DFT to real"},
    {"c2c:f32:67,batch=1000", "", "multiply by table"},
    {"r2c:f64:4096", "tile_bytes=2048,cluster=1", " fold("},
    {"c2c:f32:101", "tile_bytes=512,cluster=1", " where "},
};

static const example WITH_WIDE_INDICES[] = {
    {"c2c:f32:2147483648", "max_radix=16", "const wide i"},
    {"c2c:f32:4294967296", "max_radix=16", "const wide i"},
    {"c2c:f32:2147483647x1,axes=1", "", "const wide line"},
    {"c2c:f32:3,batch=715827883", "", "const wide line"}, /* 2^31 + 1 elements */
    {"c2c:f32:15,batch=286331153", "", "const wide i"},   /* 2^32 - 1 */
    {"c2c:f32:641,batch=6700417", "", "const wide i"},    /* 2^32 + 1 */
    {"c2c:f32:1292x1292x1292,scale=0.5", "", "const wide i"},
    {"c2c:f32:4x4,batch=4294967297", "", "const wide line"},
    {"c2c:f64:16,batch=8,istrides=1/4294967297,ostrides=-4294967297/1", "", "const wide i"},
    {"r2c:f64:1152,batch=178958", "", "load real input"},
};

static void check_compiles(wefft_device *target, const example *kind) {
    wefft_problem problem = problem_from(kind->problem);
    wefft_plan *plan = NULL;
    assert_int_equal(setenv("WEFFT_LIMITS", kind->limits, 1), 0);
    if (wefft_plan_create(target, &problem, &plan) != WEFFT_OK)
        fail_msg("%s: %s", kind->problem, wefft_last_error());
    size_t bytes = wefft_plan_describe(plan, WEFFT_DETAIL_SOURCE, NULL, 0) + 1;
    char *text = test_malloc(bytes);
    wefft_plan_describe(plan, WEFFT_DETAIL_SOURCE, text, bytes);
    if (!strstr(text, kind->text))
        fail_msg("%s: the plan has no \"%s\":\n%.2000s", kind->problem, kind->text, text);
    test_free(text);
    wefft_plan_destroy(plan);
}

static void check_examples(const char *card, const example *examples, int count) {
    wefft_device *target = open_target_or_skip(card);
    for (int i = 0; i < count; i++)
        check_compiles(target, &examples[i]);
    wefft_device_close(target);
}

/* The state is the card's name. */
static void common_kernels_compile(void **state) {
    check_examples(*state, ON_EVERY_CARD, COUNT_OF(ON_EVERY_CARD));
}

static void huge_problems_compile(void **state) {
    check_examples(*state, WITH_WIDE_INDICES, COUNT_OF(WITH_WIDE_INDICES));
}

/* ---- Kernels that the model need not pick, and so cannot come from the public API ---- */

static wf_nvrtc find_compiler_or_skip(const char *card) {
    wefft_device_close(open_target_or_skip(card));
    wf_nvrtc nvrtc;
    assert_ok(wf_nvrtc_find((int)strtol(strchr(card, '_') + 1, NULL, 10), INT_MAX, &nvrtc));
    return nvrtc;
}

static void compile_and_free(const wf_nvrtc *nvrtc, wf_launch_list list) {
    for (const wf_launch *launch = list.launches; launch < list.launches + list.count; launch++) {
        char *image = NULL;
        size_t bytes = 0;
        assert_ok(wf_nvrtc_compile(nvrtc, launch->name, launch->source, &image, &bytes));
        assert_true(bytes > 0);
        free(image);
    }
    wf_launch_list_free(&list);
}

static void compile_draft(const draft *plan, void *nvrtc) {
    compile_and_free(nvrtc, write_draft(plan, &wf_cuda_dialect));
}

static void every_trait_compiles(void **state) {
    wf_nvrtc nvrtc = find_compiler_or_skip(*state);
    cover_traits(1, compile_draft, &nvrtc);
}

/* Their cache hints are overloaded functions, so each type of element is a case of its own. */
static void chains_compile(void **state) {
    const char *const words[] = {"c2c:f32:64x64,batch=4000", "r2c:f64:64x64,batch=4000",
                                 "c2c:f16:64x64,batch=4000", "c2c:bf16:64x64,batch=4000,split",
                                 "c2c:f32:64x64,batch=4294967297"};
    wf_nvrtc nvrtc = find_compiler_or_skip(*state);
    for (int i = 0; i < COUNT_OF(words); i++) {
        wefft_problem problem = problem_from(words[i]);
        wf_limits limits = h100_limits(&problem, "tile_bytes=16384,cluster=1,early_launch=0");
        wf_launch_list list = plan_fewest_launches(&problem, &limits, &wf_cuda_dialect);
        assert_int_equal(list.launches[0].pass_count, 2);
        compile_and_free(&nvrtc, list);
    }
}

static void full_size_clusters_compile(void **state) {
    const char *const words[] = {"c2c:f32:256x256,batch=1000", "c2c:f64:128x128,batch=1000"};
    wf_nvrtc nvrtc = find_compiler_or_skip(*state);
    for (int i = 0; i < COUNT_OF(words); i++) {
        wefft_problem problem = problem_from(words[i]);
        wf_limits limits = h100_limits(&problem, "chain_bytes=0");
        wf_launch_list list = plan_fewest_launches(&problem, &limits, &wf_cuda_dialect);
        assert_true(list.launches[0].cluster > 1 && list.launches[0].early);
        compile_and_free(&nvrtc, list);
    }
}

#define ON_CARD(test, card)                                                                        \
    { .name = #test " for " card, .test_func = (test), .initial_state = "cuda:" card }

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_CARD(common_kernels_compile, "sm_75"),  ON_CARD(common_kernels_compile, "sm_90"),
        ON_CARD(common_kernels_compile, "sm_120"), ON_CARD(chains_compile, "sm_75"),
        ON_CARD(chains_compile, "sm_90"),          ON_CARD(full_size_clusters_compile, "sm_90"),
        ON_CARD(every_trait_compiles, "sm_90"),    ON_CARD(every_trait_compiles, "sm_120"),
        ON_CARD(huge_problems_compile, "sm_90")};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
