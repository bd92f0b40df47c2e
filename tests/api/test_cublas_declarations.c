/* The library's declarations of cuBLAS, and the benchmark's of it and of cuFFT, agree with the
 * toolkit's headers. */
#include "api/declarations.h"
#include "gpu/drivers/blas_api.h"
#include "rz/vendor_calls.h"

#include <cublas_v2.h>
#include <cufftXt.h>

/* The header turns a function's name into that of its current symbol. */
#define SPELLED(name) #name
#define EXPANDED(name) SPELLED(name)
#define LIBRARY_FUNCTION(member, function, suffix, hipblas, ...)                                   \
    {#function, HAS_TYPE(function, unsigned, __VA_ARGS__) &&                                       \
                    strcmp(EXPANDED(function), #function suffix) == 0},

static void of_the_library(void **state) {
    (void)state;
    const declaration declarations[] = {WF_BLAS_FUNCTIONS(LIBRARY_FUNCTION)};
    assert_all_agree(declarations, COUNT_OF(declarations));
    assert_int_equal(WF_CUBLAS_OP_N, CUBLAS_OP_N);
    assert_int_equal(CUBLAS_STATUS_SUCCESS, 0);
}

static void of_the_benchmark(void **state) {
    (void)state;
    const declaration declarations[] = {BENCH_RZ_CONSTANTS(CONSTANT) BENCH_CUBLAS_FUNCTIONS(
        FUNCTION) BENCH_CUFFT_FUNCTIONS(FUNCTION)};
    assert_all_agree(declarations, COUNT_OF(declarations));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(of_the_library),
                                       cmocka_unit_test(of_the_benchmark)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
