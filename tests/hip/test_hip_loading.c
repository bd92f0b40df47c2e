/* wefft uses the HIP runtime that the program has loaded, whatever ROCM_PATH says. */
#include "api/check.h"
#include "gpu/drivers/library.h"

/* Privately, as Python loads a module's libraries. */
static void a_loaded_runtime_is_shared_and_left_without_errors(void **state) {
    (void)state;
    static const wf_symbol LAST_ERROR = {"hipGetLastError", 0, false};
    unsigned (*last_error)(void) = NULL;
    void *runtime = wf_open_library(STAND_IN);
    assert_non_null(runtime);
    assert_ok(wf_bind_symbols(runtime, "the stand-in", &LAST_ERROR, 1, (void *)&last_error));

    wefft_device *device = NULL;
    wefft_buffer buffer;
    if (wefft_device_open("hip", &device) == WEFFT_OK)
        assert_fails(wefft_alloc(device, INT64_C(1) << 42, &buffer), WEFFT_ERROR_OUT_OF_MEMORY,
                     "HIP cannot allocate");
    else
        assert_non_null(strstr(wefft_last_error(), "HIP cannot start: no CUDA device"));
    assert_int_equal(last_error(), 0);
    wefft_device_close(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_runtime_is_shared_and_left_without_errors)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
