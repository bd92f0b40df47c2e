/* WarpX's sequence of cuBLAS and cuFFT calls, without its waits. */
#include "vendor.h"

#include "device.h"
#include "library.h"
#include "pipelines/nvrtc.h"
#include "vendor_calls.h"

#include <stdlib.h>

enum { THREADS = 256 };

static const char KERNELS[] =
    "#define EACH long long i = blockIdx.x * (long long)blockDim.x + threadIdx.x; if (i < n)\n"
    "extern \"C\" __global__ void weave(long long n, double2 *to, const double *re,\n"
    "                                 const double *im) {\n"
    "    EACH to[i] = double2{re[i], im ? im[i] : 0.0};\n"
    "}\n"
    "extern \"C\" __global__ void scale(long long n, double2 *to, const double2 *from, double by) "
    "{\n"
    "    EACH to[i] = double2{from[i].x * by, from[i].y * by};\n"
    "}\n";

typedef struct vendor_api {
    BENCH_CUDA_FUNCTIONS(BENCH_MEMBER)
    BENCH_CUBLAS_FUNCTIONS(BENCH_MEMBER)
    BENCH_CUFFT_FUNCTIONS(BENCH_MEMBER)
} vendor_api;

struct bench_rz_vendor {
    vendor_api api;
    const bench_site *site;
    int nr, nz;
    double *scratch;
    wefft_buffer matrices;
    bench_cu_module module;
    bench_cu_function weave, scale;
    bench_cublas blas;
    int fft;
    bool has_fft;
};

static bool check(unsigned result, const char *action, message *error) {
    return result == 0 || FAIL(error, "%s gave status %u", action, result);
}

static bool load(vendor_api *api, message *error) {
    static const char *const driver[] = {"libcuda.so.1", NULL};
    static const char *const cublas[] = {"libcublas.so.13", "libcublas.so.12", "libcublas.so",
                                         "/usr/local/cuda/lib64/libcublas.so", NULL};
    static const char *const cufft[] = {"libcufft.so.12", "libcufft.so.11", "libcufft.so",
                                        "/usr/local/cuda/lib64/libcufft.so", NULL};
    const bench_symbol of_driver[] = {BENCH_CUDA_FUNCTIONS(BENCH_SYMBOL){NULL, NULL}};
    const bench_symbol of_cublas[] = {BENCH_CUBLAS_FUNCTIONS(BENCH_SYMBOL){NULL, NULL}};
    const bench_symbol of_cufft[] = {BENCH_CUFFT_FUNCTIONS(BENCH_SYMBOL){NULL, NULL}};
    return bench_library_load(driver, of_driver, error) &&
           bench_library_load(cublas, of_cublas, error) &&
           bench_library_load(cufft, of_cufft, error);
}

static bool build_kernels(bench_rz_vendor *vendor, message *error) {
    const vendor_api *api = &vendor->api;
    int version = 0, major = 0, minor = 0, device = vendor->site->cuda_device;
    char *cubin = NULL;
    bool ok =
        check(api->version(&version), "querying the driver", error) &&
        check(api->attribute(&major, BENCH_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device),
              "querying the device", error) &&
        check(api->attribute(&minor, BENCH_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device),
              "querying the device", error) &&
        bench_compile_cuda(KERNELS, 10 * major + minor, version / 1000, &cubin, error) &&
        check(api->load(&vendor->module, cubin), "loading the helper kernels", error) &&
        check(api->find(&vendor->weave, vendor->module, "weave"), "finding a kernel", error) &&
        check(api->find(&vendor->scale, vendor->module, "scale"), "finding a kernel", error);
    free(cubin);
    return ok;
}

static bool start_libraries(bench_rz_vendor *vendor, message *error) {
    const vendor_api *api = &vendor->api;
    int nr = vendor->nr, nz = vendor->nz;
    vendor->has_fft =
        check(api->fft_plan(&vendor->fft, 1, &nz, &nz, nr, 1, &nz, nr, 1, BENCH_CUFFT_Z2Z, nr),
              "cufftPlanMany", error);
    return vendor->has_fft &&
           check(api->fft_stream(vendor->fft, vendor->site->queue), "cufftSetStream", error) &&
           check(api->blas_create(&vendor->blas), "cublasCreate", error) &&
           check(api->blas_stream(vendor->blas, vendor->site->queue), "cublasSetStream", error);
}

bool bench_rz_vendor_create(const bench_arena *arena, const bench_rz_data *data,
                            bench_rz_vendor **vendor, message *error) {
    bench_rz_vendor *made = *vendor = calloc(1, sizeof *made);
    if (!made)
        return FAIL(error, "out of memory");
    made->site = &arena->site;
    made->nr = (int)data->grid.nr;
    made->nz = (int)data->grid.nz;
    made->scratch = arena->source.handle;
    wefft_device *device = arena->site.device;
    int64_t bytes = BENCH_RZ_MODES * data->grid.nr * data->grid.nr * (int64_t)sizeof(double);
    return load(&made->api, error) && build_kernels(made, error) && start_libraries(made, error) &&
           library_ok(wefft_alloc(device, bytes, &made->matrices), error) &&
           library_ok(wefft_upload(device, made->matrices,
                                   bench_rz_matrix(data, WEFFT_RZ_SCALAR, 0), bytes),
                      error);
}

void bench_rz_vendor_destroy(bench_rz_vendor *vendor) {
    if (!vendor)
        return;
    if (vendor->blas)
        vendor->api.blas_destroy(vendor->blas);
    if (vendor->has_fft)
        vendor->api.fft_destroy(vendor->fft);
    if (vendor->module)
        vendor->api.unload(vendor->module);
    if (vendor->matrices.handle)
        wefft_free(vendor->site->device, vendor->matrices);
    free(vendor);
}

static bool multiply(const bench_rz_vendor *vendor, int plane, int rows, const double *from,
                     double *to, message *error) {
    static const double ONE = 1, ZERO = 0;
    int nr = vendor->nr;
    const double *matrix = (double *)vendor->matrices.handle + (int64_t)(plane + 1) / 2 * nr * nr;
    return check(vendor->api.multiply(vendor->blas, BENCH_CUBLAS_OP_T, BENCH_CUBLAS_OP_N, nr, rows,
                                      nr, &ONE, matrix, nr, from, nr, &ZERO, to, nr),
                 "cublasDgemm", error);
}

static bool launch(const bench_rz_vendor *vendor, bench_cu_function kernel, double *to,
                   const double *from, void *last_argument, message *error) {
    long long cells = (long long)vendor->nr * vendor->nz;
    void *arguments[] = {&cells, &to, &from, last_argument};
    return check(vendor->api.launch(kernel, (unsigned)((cells + THREADS - 1) / THREADS), 1, 1,
                                    THREADS, 1, 1, 0, vendor->site->queue, arguments, NULL),
                 "launching a helper kernel", error);
}

static bool run_field(const bench_rz_vendor *vendor, int64_t field, message *error) {
    int64_t cells = (int64_t)vendor->nr * vendor->nz;
    const double *in = (double *)vendor->site->in.handle + field * BENCH_RZ_PLANES * cells;
    double *out = (double *)vendor->site->out.handle + field * BENCH_RZ_MODES * 2 * cells;
    double *woven = vendor->scratch, *spectrum = woven + 2 * cells, *planes = spectrum + 2 * cells;
    double scale = 1.0 / vendor->nz;
    bool ok = true;
    for (int plane = 0; ok && plane < BENCH_RZ_PLANES; plane++)
        ok = multiply(vendor, plane, vendor->nz, in + plane * cells, planes + plane * cells, error);
    for (int64_t mode = 0; ok && mode < BENCH_RZ_MODES; mode++) {
        const double *im = mode ? planes + 2 * mode * cells : NULL,
                     *re = mode ? im - cells : planes;
        ok = launch(vendor, vendor->weave, woven, re, &im, error) &&
             check(vendor->api.transform(vendor->fft, woven, spectrum, BENCH_CUFFT_FORWARD),
                   "cufftXtExec", error) &&
             launch(vendor, vendor->scale, out + 2 * mode * cells, spectrum, &scale, error);
    }
    return ok;
}

bool bench_rz_run_sequence(const void *vendor, message *error) {
    bool ok = true;
    for (int field = 0; ok && field < BENCH_RZ_FIELDS; field++)
        ok = run_field(vendor, field, error);
    return ok;
}

bool bench_rz_run_gemms(const void *vendor, message *error) {
    const bench_rz_vendor *own = vendor;
    int rows = BENCH_RZ_FIELDS * own->nz;
    bool ok = true;
    for (int plane = 0; ok && plane < BENCH_RZ_PLANES; plane++) {
        int64_t start = (int64_t)plane * rows * own->nr;
        ok = multiply(own, plane, rows, (double *)own->site->in.handle + start,
                      own->scratch + start, error);
    }
    return ok;
}
