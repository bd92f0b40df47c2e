/* Launches of the largest shape, and the caller's contexts. */
#include "api/cuda_runtime/fixture.h"
#include "api/cuda_runtime/tests.h"
#include "api/device.h"
#include "runtime/program.h"

#include <stdio.h>
#include <string.h>

/* ---- Launch shapes ---- */

/* Adds to the second scratch slot, for each block, its cluster's size times the scale, `count` and
 * the table's entry, after passing the sum through the last word of shared memory. */
static char ADDING_SOURCE[] =
    "extern \"C\" __global__ void add(char *in, long long in_at, char *out, long long out_at,\n"
    "        char *a, long long a_at, char *b, long long b_at, char *in_imag,\n"
    "        long long in_imag_at, char *out_imag, long long out_imag_at, const int *table,\n"
    "        long long count, double scale) {\n"
    "    extern __shared__ volatile int words[];\n"
    "    unsigned bytes, cluster = 1;\n"
    "    asm(\"mov.u32 %0, %%dynamic_smem_size;\" : \"=r\"(bytes));\n"
    "#if __CUDA_ARCH__ >= 900\n"
    "    asm(\"mov.u32 %0, %%cluster_nctarank;\" : \"=r\"(cluster));\n"
    "#endif\n"
    "    words[bytes / 4 - 1] = (int)(cluster * scale) + (int)count + table[1];\n"
    "    atomicAdd((int *)(b + b_at), words[bytes / 4 - 1]);\n"
    "}\n";

static wf_gpu_program *create_adding_program(wf_launch *launch) {
    wf_gpu_program *program = NULL;
    wf_fit fit = WF_FITS;
    wf_launch_list list = {.count = 1, .launches = launch};
    while (wf_gpu_program_create(device->gpu, &list, WEFFT_F64, 1000, &program, &fit) != WEFFT_OK) {
        REQUIRE(fit == WF_CLUSTER_TOO_LARGE);
        launch->cluster /= 2;
    }
    return program;
}

void largest_tile_and_cluster(void) {
    const wf_limits *limits = &device->gpu->limits;
    int table[] = {0, 100};
    wf_launch launch = {.name = "add",
                        .slot_count = WF_SLOT_COUNT,
                        .source = ADDING_SOURCE,
                        .blocks = 32,
                        .threads = 1,
                        .cluster = limits->cluster,
                        .local_bytes = (int)limits->tile_bytes,
                        .count = 7,
                        .tables = table,
                        .table_bytes = sizeof table,
                        .cleared_bytes = sizeof(int)};
    wf_gpu_program *program = create_adding_program(&launch);
    printf("clusters of %d with %d bytes a block; ", launch.cluster, launch.local_bytes);

    int words[] = {-1, -1, -1, -1, -1, -1};
    wefft_buffer scratch;
    REQUIRE_OK(wefft_alloc(device, sizeof words, &scratch));
    REQUIRE_OK(wefft_upload(device, scratch, words, sizeof words));
    REQUIRE_OK(wf_gpu_program_run(program, &(wf_run){.data[WF_SCRATCH_B] = {scratch.handle, 16}}));
    REQUIRE_OK(wefft_download(device, words, scratch, sizeof words));
    REQUIRE(words[3] == -1 && words[5] == -1);
    REQUIRE(words[4] == 32 * (1000 * launch.cluster + 7 + 100));
    wefft_free(device, scratch);
    wf_gpu_program_destroy(program);
}

/* ---- Contexts ---- */

static wf_cu_context current_context(void) {
    wf_cu_context context = NULL;
    CUDA(current_context(&context));
    return context;
}

/* The new context is not left current. */
static wf_cu_context create_context(void) {
    wf_cu_context context = NULL;
    CUDA(create_context(&context, 0, ordinal));
    pop_context();
    return context;
}

void no_context_is_left_current(void) {
    wefft_device *adopted = NULL;
    REQUIRE(wefft_device_adopt_cuda(NULL, &adopted) == WEFFT_ERROR_INVALID);
    transform_once(device);
    REQUIRE(current_context() == NULL);
}

void the_current_context_is_adopted(void) {
    wefft_device *adopted = NULL;
    CUDA(push_context(primary));
    REQUIRE_OK(wefft_device_adopt_cuda(NULL, &adopted));
    REQUIRE(strcmp(wefft_device_name(adopted), wefft_device_name(device)) == 0);
    REQUIRE(adopted->gpu->cache == device->gpu->cache);
    transform_once(adopted);
    wefft_device_close(adopted);
    REQUIRE(current_context() == primary);
    pop_context();
}

void two_contexts_on_one_gpu(void) {
    wf_cu_context second = create_context();
    wefft_device *adopted = NULL;
    REQUIRE_OK(wefft_device_adopt_cuda(second, &adopted));
    REQUIRE(adopted->gpu->cache != device->gpu->cache);
    CUDA(push_context(primary));
    transform_once(adopted);
    REQUIRE(current_context() == primary);
    CUDA(push_context(second));
    transform_once(device);
    wefft_device_close(adopted);
    REQUIRE(current_context() == second);
    pop_context();
    pop_context();
    CUDA(destroy_context(second));
}
