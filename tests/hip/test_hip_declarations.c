/* What the HIP driver assumes agrees with AMD's headers. */
#include "api/declarations.h"
#include "gpu/drivers/hip_api.h"
#include "gpu/drivers/hiprtc.h"

#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

/* CUDA's and NVRTC's declarations again, with HIP's handles. An address is a pointer there, which
 * is passed in the same way. */
#define wf_cu_address hipDeviceptr_t
#define wf_cu_stream hipStream_t
#define wf_cu_event hipEvent_t
#define wf_cu_module hipModule_t
#define wf_cu_function hipFunction_t
#define wf_nvrtc_program hiprtcProgram
_Static_assert(sizeof(hipDeviceptr_t) == sizeof(unsigned long long), "addresses have 64 bits");

typedef struct runtime {
    WF_CUDA_FUNCTIONS(WF_CUDA_MEMBER)
} runtime;
typedef struct compiler {
    WF_NVRTC_FUNCTIONS(WF_NVRTC_MEMBER)
} compiler;

/* These differ by a const or a sign. */
typedef unsigned upload(void *, void *, size_t, hipStream_t);
typedef unsigned fill_words(void *, int, size_t, hipStream_t);
typedef unsigned create(hiprtcProgram *, const char *, const char *, int, const char **,
                        const char **);
typedef unsigned compile(hiprtcProgram, int, const char **);

#define IS(function, type) __builtin_types_compatible_p(__typeof__(function), type)
#define IS_MEMBER(function, table, member) IS(function, __typeof__(*((table *)0)->member))
#define AS_CUDA(member, function, optional)                                                        \
    {#function,                                                                                    \
     IS_MEMBER(function, runtime, member) + IS(function, upload) + IS(function, fill_words)},
#define AS_NVRTC(member, function)                                                                 \
    {#function,                                                                                    \
     IS_MEMBER(function, compiler, member) + IS(function, create) + IS(function, compile)},
#define SAME(theirs, ours)                                                                         \
    { #theirs, (int)(theirs) == (int)(ours) }

static void constants(void **state) {
    (void)state;
    const declaration own[] = {WF_HIP_CONSTANTS(CONSTANT)};
    const declaration shared[] = {
        SAME(hipSuccess, WF_CUDA_SUCCESS),
        SAME(hipErrorOutOfMemory, WF_CUDA_ERROR_OUT_OF_MEMORY),
        SAME(HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, WF_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        SAME(HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, WF_CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
        SAME(HIP_FUNC_ATTRIBUTE_NUM_REGS, WF_CU_FUNC_ATTRIBUTE_NUM_REGS),
        SAME(hipStreamNonBlocking, WF_CU_STREAM_NON_BLOCKING),
        SAME(hipStreamCaptureStatusNone, WF_CU_STREAM_CAPTURE_STATUS_NONE),
        SAME(hipStreamCaptureModeRelaxed, WF_CU_STREAM_CAPTURE_MODE_RELAXED),
        SAME(hipEventDisableTiming, WF_CU_EVENT_DISABLE_TIMING),
        SAME(HIPRTC_SUCCESS, WF_NVRTC_SUCCESS),
        SAME(HIPRTC_ERROR_OUT_OF_MEMORY, WF_NVRTC_ERROR_OUT_OF_MEMORY)};
    assert_all_agree(own, COUNT_OF(own));
    assert_all_agree(shared, COUNT_OF(shared));
    assert_in_range(offsetof(hipDeviceProp_t, gcnArchName), 256, 4095);
    assert_true(sizeof(hipDeviceProp_t) < 8192);
}

#define wf_hip_properties hipDeviceProp_t

static void functions(void **state) {
    (void)state;
    const declaration declarations[] = {WF_HIP_SHARED_FUNCTIONS(AS_CUDA) WF_HIP_FUNCTIONS(FUNCTION)
                                            WF_HIPRTC_FUNCTIONS(AS_NVRTC)};
    assert_all_agree(declarations, COUNT_OF(declarations));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(constants), cmocka_unit_test(functions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
