/* Compiles a launch's source into a shared library with the compiler that built the tests. */
#include "gpu/host_kernel.h"

#include "gpu/dialect.h"
#include "plan/testing.h"
#include "scalar.h"

#include <dlfcn.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

#define QUOTED(...) #__VA_ARGS__
#define TEXT_OF(...) QUOTED(__VA_ARGS__)
#define HARDWARE_TEXT TEXT_OF(HARDWARE_MEMBERS)

const wf_dialect host_dialect = {
    .prelude = "typedef __INT64_TYPE__ wide;\n"
               "typedef __SIZE_TYPE__ size_t;\n"
               "typedef _Bool bool;\n"
               "double exp(double);\n"
               "typedef unsigned short ushort;\n"
               "typedef struct { _Alignas(4) ushort x; ushort y; } ushort2;\n"
               "typedef struct { _Alignas(8) float x; float y; } float2;\n"
               "typedef struct { _Alignas(16) double x; double y; } double2;\n"
               "typedef union { float value; unsigned bits; } float_or_bits;\n"
               "struct { " HARDWARE_TEXT " } hardware;\n"
               "#define KERNEL(threads, resident) static void\n"
               "#define FUNCTION static\n"
               "#define GLOBAL\n"
               "#define LOCAL\n"
               "#define RESTRICT restrict\n"
               "#define DECLARE_TILE(points) real2 *const tile = hardware.tile\n"
               "#define THREAD hardware.thread\n"
               "#define BLOCK hardware.block\n"
               "#define BARRIER() hardware.barrier(__LINE__, 0)\n"
               "#define FORGET(value)\n"
               "#define LOAD_ROW(place) (place)\n"
               "#define LOAD_ONCE(place) (place)\n"
               "#define STORE_ONCE(place, value) ((place) = (value))\n"
               "#define FLOAT_BITS(x) (float_or_bits){.value = x}.bits\n"
               "#define BITS_FLOAT(x) (float_or_bits){.bits = x}.value\n"
               "#define min(a, b) ((a) < (b) ? (a) : (b))\n",
    .fp64 = "",
    .half = "#define widen hardware.widen\n"
            "#define narrow hardware.narrow\n",
    .clusters = "#define CLUSTER_BARRIER() hardware.barrier(__LINE__, 1)\n"
                "#define CLUSTER_MEETING() hardware.barrier(__LINE__, 1)\n"
                "FUNCTION real2 remote_load(real2 *place, unsigned block, int offset) {\n"
                "    return *(real2 *)hardware.remote(place + offset, block);\n"
                "}\n"
                "FUNCTION void remote_store(real2 *place, unsigned block, int offset, real2 x) {\n"
                "    *(real2 *)hardware.remote(place + offset, block) = x;\n"
                "}\n",
    .chains = "#define LOAD_FRESH(place) (place)\n"
              "#define count_done hardware.count_done\n"
              "#define await_count hardware.await_count\n",
    .prefetch = "#define PREFETCH(pointer, bytes) (void)(bytes)\n",
    .early_launch = ";",
};

static float widen(unsigned short bits) {
    return (float)scalar_load(WEFFT_F16, &bits, 0);
}

static unsigned short narrow(float value) {
    unsigned short bits;
    scalar_store(WEFFT_F16, &bits, 0, value);
    return bits;
}

static void write_source(const wf_launch *launch, const char *path) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(launch->source, file);
    fputs("void run(char *const *buffers, const wide *offsets, const void *tables, wide count,\n"
          "         double scale, const double *parameters) {\n",
          file);
    fprintf(file, "    %s(", launch->name);
    for (int i = 0; i < BUFFER_COUNT; i++)
        if (i < launch->slot_count || i >= INPUT_IMAG)
            fprintf(file, "buffers[%d], offsets[%d], ", i, i);
    for (int i = 0; i < launch->parameter_count; i++)
        fprintf(file, "parameters[%d], ", i);
    fputs("tables, count, scale);\n}\n", file);
    assert_int_equal(fclose(file), 0);
}

static void run_compiler(char *source, char *library) {
    char *arguments[] = {HOST_COMPILER,
                         "-std=c11",
                         "-O0",
                         "-pipe",
                         "-fPIC",
                         "-shared",
                         "-nostdlib",
                         "-Werror=overflow",
                         "-Werror=implicit-function-declaration",
                         "-fsanitize=signed-integer-overflow,alignment,bounds",
                         "-fsanitize-undefined-trap-on-error",
                         source,
                         "-o",
                         library,
                         NULL};
    pid_t compiler = 0;
    int status = 0;
    assert_int_equal(posix_spawnp(&compiler, arguments[0], NULL, NULL, arguments, environ), 0);
    assert_int_equal(waitpid(compiler, &status, 0), compiler);
    if (status != 0)
        fail_msg("%s does not compile", source);
}

host_kernel host_kernel_compile(const wf_launch *launch) {
    char folder[] = KERNEL_FOLDER "/kernel-XXXXXX";
    char source[sizeof folder + 16], library[sizeof folder + 16];
    assert_non_null(mkdtemp(folder));
    snprintf(source, sizeof source, "%s/kernel.c", folder);
    snprintf(library, sizeof library, "%s/kernel.so", folder);
    write_source(launch, source);
    run_compiler(source, library);

    host_kernel kernel = {.library = dlopen(library, RTLD_NOW)};
    if (!kernel.library)
        fail_msg("%s", dlerror());
    unlink(source);
    unlink(library);
    rmdir(folder);
    void *run = dlsym(kernel.library, "run");
    memcpy(&kernel.run, &run, sizeof run);
    kernel.hardware = dlsym(kernel.library, "hardware");
    *kernel.hardware = (hardware){.widen = widen, .narrow = narrow};
    return kernel;
}

void host_kernel_free(host_kernel *kernel) {
    dlclose(kernel->library);
    *kernel = (host_kernel){0};
}
