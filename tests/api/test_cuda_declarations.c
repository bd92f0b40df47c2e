/* The CUDA driver's own declarations agree with the toolkit's headers. */
#include "api/cuda_client.h"
#include "api/declarations.h"
#include "gpu/drivers/nvrtc.h"

#include <cuda.h>
#include <nvrtc.h>

/* The header turns a function's name into that of its current symbol. */
#define SPELLED(name) #name
#define DRIVER_FUNCTION(member, function, suffix, optional, ...)                                   \
    {#function, HAS_TYPE(function, wf_cu_result, __VA_ARGS__) &&                                   \
                    strcmp(SPELLED(function), #function suffix) == 0},

static void constants(void **state) {
    (void)state;
    const declaration declarations[] = {WF_CUDA_CONSTANTS(CONSTANT) WF_NVRTC_CONSTANTS(CONSTANT)
                                            CLIENT_CONSTANTS(CONSTANT)};
    assert_all_agree(declarations, COUNT_OF(declarations));
}

static void functions(void **state) {
    (void)state;
    const declaration declarations[] = {WF_CUDA_FUNCTIONS(DRIVER_FUNCTION) WF_NVRTC_FUNCTIONS(
        FUNCTION) CLIENT_FUNCTIONS(DRIVER_FUNCTION)};
    assert_all_agree(declarations, COUNT_OF(declarations));
}

static void launch_structs(void **state) {
    (void)state;
    assert_int_equal(sizeof(wf_cu_attribute), sizeof(CUlaunchAttribute));
    assert_int_equal(offsetof(wf_cu_attribute, id), offsetof(CUlaunchAttribute, id));
    assert_int_equal(offsetof(wf_cu_attribute, value.cluster),
                     offsetof(CUlaunchAttribute, value.clusterDim.x));
    assert_int_equal(sizeof(wf_cu_config), sizeof(CUlaunchConfig));
    assert_int_equal(offsetof(wf_cu_config, grid), offsetof(CUlaunchConfig, gridDimX));
    assert_int_equal(offsetof(wf_cu_config, block), offsetof(CUlaunchConfig, blockDimX));
    assert_int_equal(offsetof(wf_cu_config, shared_bytes),
                     offsetof(CUlaunchConfig, sharedMemBytes));
    assert_int_equal(offsetof(wf_cu_config, stream), offsetof(CUlaunchConfig, hStream));
    assert_int_equal(offsetof(wf_cu_config, attributes), offsetof(CUlaunchConfig, attrs));
    assert_int_equal(offsetof(wf_cu_config, attribute_count), offsetof(CUlaunchConfig, numAttrs));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(constants), cmocka_unit_test(functions),
                                       cmocka_unit_test(launch_structs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
