/* VkFFT as a contender, in place and with its default settings. VKFFT_BACKEND selects CUDA or
 * OpenCL. */
#include "peer.h"

#include <vkFFT.h>

#if VKFFT_BACKEND == 1
typedef void *device_buffer;
typedef struct device_handles {
    CUdevice device;
    cudaStream_t stream;
} device_handles;

static void connect_to_site(const bench_site *site, device_handles *handles,
                            VkFFTConfiguration *configuration, VkFFTLaunchParams *launch) {
    (void)launch;
    *handles = (device_handles){site->cuda_device, site->queue};
    configuration->device = &handles->device;
    configuration->stream = &handles->stream;
    configuration->num_streams = 1;
}
#else
typedef cl_mem device_buffer;
typedef struct device_handles {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} device_handles;

static void connect_to_site(const bench_site *site, device_handles *handles,
                            VkFFTConfiguration *configuration, VkFFTLaunchParams *launch) {
    *handles = (device_handles){site->opencl_device, site->opencl_context, site->queue};
    configuration->device = &handles->device;
    configuration->context = &handles->context;
    launch->commandQueue = &handles->queue;
}
#endif

/* Bluestein's padding is under four times the length. */
enum { MAX_WORKSPACE_FACTOR = 8 };

/* VkFFT keeps pointers to all of these. */
typedef struct vkfft_state {
    VkFFTApplication application;
    VkFFTLaunchParams launch;
    device_handles handles;
    device_buffer data, workspace;
    pfUINT data_bytes, workspace_bytes;
} vkfft_state;

static bool check(VkFFTResult result, message *error) {
    return result == VKFFT_SUCCESS || FAIL(error, "%s", getVkFFTErrorString(result));
}

static bool open_vkfft(const bench_site *site, message *report) {
    (void)site;
    int version = VkFFTGetVersion();
    message_set(report, "VkFFT %d.%d.%d, in place", version / 10000, version / 100 % 100,
                version % 100);
    return true;
}

static bool is_columns(const bench_problem *problem) {
    bench_axis axis = problem->axes[0];
    return problem->wefft.kind == WEFFT_C2C && problem->rank == 1 &&
           problem->batch.in_stride == 1 && problem->batch.out_stride == 1 &&
           axis.in_stride == axis.out_stride && axis.in_stride >= problem->batch.length;
}

/* VkFFT lists axes fastest first. */
static bool set_shape(const bench_problem *problem, VkFFTConfiguration *configuration,
                      message *error) {
    if (problem->dense && problem->rank <= VKFFT_MAX_FFT_DIMENSIONS) {
        configuration->FFTdim = (pfUINT)problem->rank;
        for (int i = 0; i < problem->rank; i++)
            configuration->size[i] = (pfUINT)problem->axes[problem->rank - 1 - i].length;
        configuration->numberBatches = (pfUINT)problem->batch.length;
        return true;
    }
    if (!is_columns(problem))
        return FAIL(error, "raced only on dense arrays and on columns");
    configuration->FFTdim = 2;
    configuration->size[0] = (pfUINT)problem->batch.length;
    configuration->size[1] = (pfUINT)problem->axes[0].length;
    configuration->omitDimension[0] = 1;
    configuration->bufferStride[0] = (pfUINT)problem->axes[0].in_stride;
    return true;
}

/* VkFFT does not say how much workspace it needs, only that an offer is too small. */
static VkFFTResult initialize(vkfft_state *state, VkFFTConfiguration configuration) {
    configuration.bufferSize = &state->data_bytes;
    configuration.userTempBuffer = 1;
    configuration.tempBufferSize = &state->workspace_bytes;
    VkFFTResult result = VKFFT_ERROR_INVALID_user_tempBuffer_too_small;
    for (pfUINT factor = 1;
         factor <= MAX_WORKSPACE_FACTOR && result == VKFFT_ERROR_INVALID_user_tempBuffer_too_small;
         factor *= 2) {
        state->workspace_bytes = factor * state->data_bytes;
        memset(&state->application, 0, sizeof state->application);
        result = initializeVkFFT(&state->application, configuration);
    }
    return result;
}

static bool make_plan(const bench_site *site, const bench_problem *problem, bench_plan *plan,
                      message *error) {
    if (bench_is_half(problem))
        return FAIL(error, "not raced in half precision");
    VkFFTConfiguration configuration = {
        .doublePrecision = problem->wefft.precision == WEFFT_F64,
        .performR2C = problem->wefft.kind != WEFFT_C2C,
        .makeForwardPlanOnly = problem->forward,
        .makeInversePlanOnly = !problem->forward,
        .disableSetLocale = 1, /* which it needs to plan on several threads */
    };
    if (!set_shape(problem, &configuration, error))
        return false;
    vkfft_state *state = calloc(1, sizeof *state);
    if (!state)
        return FAIL(error, "out of memory");
    state->data_bytes = (pfUINT)problem->bytes;
    state->launch.buffer = &state->data;
    state->launch.tempBuffer = &state->workspace;
    connect_to_site(site, &state->handles, &configuration, &state->launch);
    if (!check(initialize(state, configuration), error)) {
        free(state);
        return false;
    }
    *plan = (bench_plan){.state = state, .workspace_bytes = (int64_t)state->workspace_bytes};
    return true;
}

static bool run(const bench_site *site, const bench_problem *problem, void *state, message *error) {
    vkfft_state *plan = state;
    plan->data = site->in.handle;
    plan->workspace = site->workspace.handle;
    return check(VkFFTAppend(&plan->application, problem->forward ? -1 : 1, &plan->launch), error);
}

static void destroy(void *state) {
    deleteVkFFT(&((vkfft_state *)state)->application);
    free(state);
}

const bench_peer wefft_bench_module = {
    .name = "vkfft",
    .in_place_only = true,
    .open = open_vkfft,
    .plan = make_plan,
    .run = run,
    .destroy = destroy,
};
