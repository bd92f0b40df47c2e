/* usage: test_hiprtc TARGET VERSION
 * Compiles a kernel of every kind with that version of AMD's compiler, and reads the code objects.
 */
#include "api/check.h"
#include "api/device.h"
#include "api/sample.h"
#include "gpu/drivers/amd.h"
#include "gpu/drivers/code_object.h"
#include "pipeline_plans.h"
#include "problem_text.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct example {
    const char *word;
    const char *limits; /* as WEFFT_LIMITS */
    const char *text;   /* in the plan's description or its source, to show that it is the kind */
} example;

static const example EXAMPLES[] = {
    {"c2c:f64:4096,batch=1000", "", "DFT "}, /* all of the local memory, or nearly */
    {"r2c:f16:12x10,batch=1000", "", "_Float16"},
    {"c2r:bf16:30,batch=1000,split-in,scale=0.5", "", "DFT to real"},
    {"c2c:f32:7,batch=700000000", "max_prime=5", "multiply by table"},
    {"dct2:f32:16,batch=1000", "", "op "},
    {"pme:f32:4x4x4,sums", "", "wefft_sums"},
    {"potential:f64:4x4x4", "", "op "},
    {"convolve:f32:16,batch=100", "", "op "},
};

static wefft_device *target;
static const wf_driver *real_driver;
static atomic_int most_stack_bytes, most_local_bytes, kernels;

static void raise_to(atomic_int *most, int value) {
    for (int seen = *most; seen < value && !atomic_compare_exchange_weak(most, &seen, value);) {
    }
}

static wefft_status compile_and_inspect(wf_gpu *gpu, const wf_launch *launch, wf_bytes *unwanted,
                                        wf_kernel **kernel) {
    (void)unwanted;
    wf_bytes image = {0};
    wf_kernel_needs needs;
    REQUIRE_OK(real_driver->compile(gpu, launch, &image, kernel));
    REQUIRE(wf_inspect_code_object(wf_slice_of(&image), &needs));
    REQUIRE(launch->cluster == 1 && !launch->early && launch->pass_count <= 1);
    printf("%s: %d threads, %d registers, %d bytes of stack, %d of local memory\n", launch->name,
           launch->threads, needs.registers, needs.stack_bytes,
           launch->local_bytes + needs.fixed_local_bytes);
    raise_to(&most_stack_bytes, needs.stack_bytes);
    raise_to(&most_local_bytes, launch->local_bytes + needs.fixed_local_bytes);
    kernels++;
    free(image.data);
    return WEFFT_OK;
}

static pipeline_plans plan_word(const char *word) {
    pipeline_plans made = {.count = 1};
    message error;
    if (is_pipeline_word(word)) {
        pipeline spec;
        pipeline_tables tables;
        assert_true(pipeline_parse(word, &spec, &error) &&
                    pipeline_tables_create(&spec, &tables, &error) &&
                    pipeline_plans_create(target, &spec, &tables, &made, &error));
        pipeline_tables_free(&tables);
    } else {
        wefft_problem problem;
        assert_true(problem_parse(word, &problem, &error));
        assert_ok(wefft_plan_create(target, &problem, made.plans));
    }
    return made;
}

static void every_kind_compiles_within_the_limits(void **state) {
    (void)state;
    for (const example *kind = EXAMPLES; kind < EXAMPLES + COUNT_OF(EXAMPLES); kind++) {
        most_stack_bytes = most_local_bytes = kernels = 0;
        setenv("WEFFT_LIMITS", kind->limits, 1);
        pipeline_plans made = plan_word(kind->word);
        size_t bytes = wefft_plan_describe(made.plans[0], WEFFT_DETAIL_SOURCE, NULL, 0) + 1;
        char *text = allocate((int64_t)bytes, 1);
        wefft_plan_describe(made.plans[0], WEFFT_DETAIL_SOURCE, text, bytes);
        if (!strstr(text, kind->text))
            fail_msg("%s: the plan has no \"%s\"", kind->word, kind->text);
        assert_true(kernels > 0);
        assert_int_equal(most_stack_bytes, 0);
        assert_in_range(most_local_bytes, 0, WF_AMD_LOCAL_BYTES);
        free(text);
        pipeline_plans_destroy(&made);
    }
}

static void a_stack_and_local_memory_are_seen(void **state) {
    (void)state;
    wf_launch launch = {.name = "pick", .cluster = 1};
    launch.source = "extern \"C\" __global__ void pick(float *p, int n) {"
                    "  __shared__ volatile float tile[300]; volatile float a[200];"
                    "  for (int i = 0; i < n; i++) a[i] = p[i], tile[i] = p[n + i];"
                    "  p[0] = a[n / 2] + tile[n / 2]; }";
    wf_kernel *kernel = NULL;
    most_stack_bytes = most_local_bytes = 0;
    assert_ok(compile_and_inspect(target->gpu, &launch, NULL, &kernel));
    assert_in_range(kernel->stack_bytes, 800, 900);
    assert_int_equal(most_local_bytes, 1200);
    real_driver->unload(target->gpu, kernel);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3);
    wefft_status status = wefft_device_open_target(argv[1], &target);
    if (status == WEFFT_ERROR_NO_DEVICE ||
        (status == WEFFT_OK && !strstr(wefft_device_description(target), argv[2]))) {
        printf("skipped: %s is not installed: %s\n", argv[2],
               target ? wefft_device_description(target) : wefft_last_error());
        return EXIT_SKIPPED;
    }
    REQUIRE_OK(status);
    real_driver = target->gpu->driver;
    wf_driver watching = *real_driver;
    watching.compile = compile_and_inspect;
    target->gpu->driver = &watching;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_kind_compiles_within_the_limits),
                                       cmocka_unit_test(a_stack_and_local_memory_are_seen)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    wefft_device_close(target);
    return failures;
}
