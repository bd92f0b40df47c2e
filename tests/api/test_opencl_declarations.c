/* The OpenCL driver's own declarations agree with Khronos's headers. */
#include "api/declarations.h"
#include "gpu/drivers/opencl_api.h"

#include <CL/cl.h>
#include <CL/cl_ext.h>

static void constants(void **state) {
    (void)state;
    const declaration declarations[] = {WF_OPENCL_CONSTANTS(CONSTANT)};
    assert_all_agree(declarations, COUNT_OF(declarations));
    assert_int_equal(WF_CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_ALL);
}

static void functions(void **state) {
    (void)state;
    const declaration declarations[] = {WF_OPENCL_FUNCTIONS(FUNCTION)};
    assert_all_agree(declarations, COUNT_OF(declarations));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(constants), cmocka_unit_test(functions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
