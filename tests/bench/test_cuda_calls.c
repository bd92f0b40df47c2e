/* The benchmark's declarations for its helper kernels agree with the toolkit's headers. */
#include "api/declarations.h"
#include "pipelines/cuda_calls.h"

#include <cuda.h>
#include <nvrtc.h>

/* The header renames a function whose symbol has a suffix. */
#define SPELLED(name) #name
#define EXPANDED(name) SPELLED(name)
#define SYMBOL(member, function, ...)                                                              \
    {#function, HAS_TYPE(function, __VA_ARGS__) && strcmp(EXPANDED(function), #function) == 0},

static void declarations_agree(void **state) {
    (void)state;
    const declaration declarations[] = {BENCH_CUDA_CONSTANTS(CONSTANT) BENCH_CUDA_FUNCTIONS(SYMBOL)
                                            BENCH_NVRTC_FUNCTIONS(SYMBOL)};
    assert_all_agree(declarations, COUNT_OF(declarations));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(declarations_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
