/* Picks the widest instruction set that was built and that the machine has, and gives its limits.
 */
#include "cpu/isa.h"

#include "base/error.h"
#include "base/integer.h"
#include "cpu/cpu.h"

#include <pthread.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

typedef struct isa {
    const char *name;
    bool (*is_present)(void); /* NULL: always */
    const wf_kernels *f32, *f64;
    bool wide_ops;
} isa;

extern const wf_kernels wf_kernels_avx512_f32, wf_kernels_avx512_f64, wf_kernels_avx2_f32,
    wf_kernels_avx2_f64, wf_kernels_sse2_f32, wf_kernels_sse2_f64, wf_kernels_neon_f32,
    wf_kernels_neon_f64, wf_kernels_portable_f32, wf_kernels_portable_f64, wf_kernels_wide_f32,
    wf_kernels_wide_f64;

#ifdef WF_BUILD_AVX512
static bool has_avx512(void) {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
}
#endif

#ifdef WF_BUILD_AVX2
static bool has_avx2(void) {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
#endif

/* The fastest first. */
static const isa ISAS[] = {
#ifdef WF_BUILD_AVX512
    {"AVX512", has_avx512, &wf_kernels_avx512_f32, &wf_kernels_avx512_f64, true},
#endif
#ifdef WF_BUILD_AVX2
    {"AVX2", has_avx2, &wf_kernels_avx2_f32, &wf_kernels_avx2_f64, true},
#endif
#ifdef WF_BUILD_SSE2
    {"SSE2", NULL, &wf_kernels_sse2_f32, &wf_kernels_sse2_f64, false},
#endif
#ifdef WF_BUILD_NEON
    {"NEON", NULL, &wf_kernels_neon_f32, &wf_kernels_neon_f64, false},
#endif
#ifdef WF_BUILD_PORTABLE
    {"portable", NULL, &wf_kernels_portable_f32, &wf_kernels_portable_f64, false},
#endif
#ifdef WF_BUILD_WIDE
    {"wide", NULL, &wf_kernels_wide_f32, &wf_kernels_wide_f64, false},
#endif
};

enum { ISA_COUNT = sizeof ISAS / sizeof *ISAS };

static bool is_present(const isa *set) {
    return !set->is_present || set->is_present();
}

static const char *requested_isa(void) {
    const char *name = getenv("WEFFT_CPU_ISA");
    return name && *name ? name : NULL;
}

static const isa *find_isa(void) {
    const char *requested = requested_isa();
    for (const isa *set = ISAS; set < ISAS + ISA_COUNT; set++)
        if ((!requested || strcasecmp(requested, set->name) == 0) && is_present(set))
            return set;
    return NULL;
}

const char *wf_cpu_isa_name(void) {
    const isa *set = find_isa();
    return set ? set->name : "no usable instruction set";
}

wefft_status wf_cpu_kernels(wefft_precision precision, wf_kernel_sets *sets) {
    const isa *set = find_isa();
    if (!set && requested_isa())
        return WF_UNSUPPORTED(
            "WEFFT_CPU_ISA is \"%s\", which is not an instruction set of both this "
            "build and this machine",
            requested_isa());
    if (!set)
        return WF_FAIL(
            WEFFT_ERROR_UNSUPPORTED,
            "this machine has none of the instruction sets in the build's WEFFT_CPU_ISAS");
    *sets = (wf_kernel_sets){.wide_ops = set->wide_ops};
    for (int count = 0; set < ISAS + ISA_COUNT; set++) {
        const wf_kernels *kernels = precision == WEFFT_F64 ? set->f64 : set->f32;
        if (count == 0 ||
            (is_present(set) && kernels->lanes < sets->widest_first[count - 1]->lanes))
            sets->widest_first[count++] = kernels;
    }
    return WEFFT_OK;
}

/* The sizes for a C library that cannot tell, which are at the low end of recent processors. */
static int64_t first_level_bytes = 32 << 10, second_level_bytes = 512 << 10;

/* Asked once, because in a virtual machine each question traps. */
static void ask_cache_sizes(void) {
#if defined(_SC_LEVEL1_DCACHE_SIZE) && defined(_SC_LEVEL2_CACHE_SIZE)
    long first = sysconf(_SC_LEVEL1_DCACHE_SIZE), second = sysconf(_SC_LEVEL2_CACHE_SIZE);
    if (first > 0 && second > first) {
        first_level_bytes = first;
        second_level_bytes = second;
    }
#endif
}

/* A line this large is still faster in one tile than in two passes, even from the third-level
 * cache. But a tile runs on one thread, so longer lines are cut. */
enum { LARGE_TILE_BYTES = 2 << 20 };

/* Up to here one pass wins even on a strided axis, and not asking saves most of the planning. */
enum { LONGEST_UNCUT = 4096 };

wefft_status wf_cpu_limits(wefft_precision precision, wf_limits *limits) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, ask_cache_sizes);
    wf_kernel_sets sets;
    WF_TRY(wf_cpu_kernels(precision, &sets));
    int64_t tile_bytes = wf_max(second_level_bytes, LARGE_TILE_BYTES);
    *limits = (wf_limits){
        .tile_bytes = tile_bytes,
        .max_prime = WF_CPU_MAX_PRIME,
        .max_radix = WF_CPU_MAX_RADIX,
        .max_real_length = tile_bytes / wf_element_bytes(WF_INTERLEAVED, wf_arithmetic(precision)),
        .longest_uncut = LONGEST_UNCUT,
        .lone_pieces = true,
        .fp64 = true,
        .threads = 1,
        .lanes = sets.widest_first[0]->vector_bytes,
        .processors = 1,
        .processor_bytes = first_level_bytes,
        .cache_bytes = second_level_bytes,
        .cluster = 1,
        .rader = true};
    return WEFFT_OK;
}
