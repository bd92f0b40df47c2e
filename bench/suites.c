/* The fixed suites, and the look-up of any suite by name. */
#include "suites.h"

#include "bench.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static const char *const gpu_one_pass[] = {
    "c2c:f32:16,batch=4194304", "c2c:f32:256,batch=262144",
    "c2c:f32:1024,batch=65536", "c2c:f32:4096,batch=16384",
    "c2c:f32:8192,batch=8192",  "c2c:f32:16384,batch=4096",
    "c2c:f32:60,batch=1118481", "c2c:f32:100,batch=671088",
    "c2c:f32:243,batch=276168", "c2c:f32:1000,batch=67108",
    "c2c:f32:3125,batch=21474", "c2c:f32:10000,batch=6710",
    "c2c:f32:17,batch=3947580", "c2c:f64:16,batch=2097152",
    "c2c:f64:256,batch=131072", "c2c:f64:1024,batch=32768",
    "c2c:f64:4096,batch=8192",  "c2c:f64:8192,batch=4096",
    "c2c:f64:60,batch=559240",  "c2c:f64:100,batch=335544",
    "c2c:f64:243,batch=138084", "c2c:f64:1000,batch=33554",
    "c2c:f64:3125,batch=10737", "c2c:f64:10000,batch=3355",
    "c2c:f64:17,batch=1973790", NULL,
};

static const char *const gpu_long[] = {
    "c2c:f32:32768,batch=2048", "c2c:f32:65536,batch=1024",
    "c2c:f32:1048576,batch=64", "c2c:f32:16777216,batch=4",
    "c2c:f32:100000,batch=671", "c2c:f32:1000000,batch=67",
    "c2c:f64:16384,batch=2048", "c2c:f64:32768,batch=1024",
    "c2c:f64:65536,batch=512",  "c2c:f64:1048576,batch=32",
    "c2c:f64:16777216,batch=2", "c2c:f64:100000,batch=335",
    "c2c:f64:1000000,batch=33", NULL,
};

static const char *const gpu_prime[] = {
    "c2c:f32:97,batch=691843",
    "c2c:f32:323,batch=207767",
    "c2c:f32:509,batch=131844",
    "c2c:f32:1009,batch=66510",
    "c2c:f32:2039,batch=32912",
    "c2c:f32:4093,batch=16396",
    "c2c:f32:10007,batch=6706",
    "c2c:f32:65537,batch=1023",
    "c2c:f32:1000003,batch=67",
    "c2c:f64:97,batch=345921",
    "c2c:f64:323,batch=103883",
    "c2c:f64:509,batch=65922",
    "c2c:f64:1009,batch=33255",
    "c2c:f64:2039,batch=16456",
    "c2c:f64:4093,batch=8198",
    "c2c:f64:10007,batch=3353",
    "c2c:f64:65537,batch=511",
    "c2c:f64:1000003,batch=33",
    NULL,
};

static const char *const gpu_real[] = {
    "r2c:f32:256,batch=524288",
    "r2c:f32:1000,batch=134217",
    "r2c:f32:4096,batch=32768",
    "r2c:f32:4095,batch=32776",
    "r2c:f32:32768,batch=4096",
    "r2c:f32:1048576,batch=128",
    NULL,
};

static const char *const gpu_multi_d[] = {
    "c2c:f32:64x64,batch=16384",
    "c2c:f32:128x128,batch=4096",
    "c2c:f32:512x512,batch=256",
    "c2c:f32:1080x1920,batch=32",
    "c2c:f32:4096x4096,batch=4",
    "c2c:f64:4096x4096,batch=2",
    "c2c:f32:32x32x32,batch=2048",
    "c2c:f64:32x32x32,batch=1024",
    "c2c:f64:64x64x64,batch=128",
    "c2c:f32:256x256x256",
    "c2c:f32:512x512x512",
    "c2c:f64:512x512x512",
    "c2c:f64:72x72x72",
    "c2c:f64:96x96x96",
    "c2c:f64:125x125x125",
    "c2c:f64:128x128x128",
    "c2c:f64:180x180x180",
    "c2c:f64:216x216x216",
    "c2c:f64:256x256x256",
    "c2c:f64:320x320x320",
    "r2c:f32:52x52x52",
    "r2c:f32:64x64x64",
    "r2c:f32:96x96x96",
    "r2c:f32:100x100x100",
    "r2c:f32:128x128x128",
    "r2c:f32:160x160x160",
    "r2c:f32:192x192x192",
    "r2c:f32:256x256x256",
    "r2c:f32:384x384x384",
    NULL,
};

static const char *const gpu_strided[] = {
    "c2c:f64:512,batch=64,stride=64",      "c2c:f64:1024,batch=256,stride=256",
    "c2c:f64:2112,batch=256,stride=256",   "c2c:f64:4096,batch=512,stride=512",
    "c2c:f64:4160,batch=512,stride=512",   "c2c:f64:8192,batch=1024,stride=1024",
    "c2c:f64:8256,batch=1024,stride=1024", NULL,
};

static const char *const gpu_half[] = {
    "c2c:f16:256,batch=524288",
    "c2c:f16:4096,batch=32768",
    "c2c:f16:65536,batch=2048",
    "c2c:f16:1000,batch=100000",
    NULL,
};

static const char *const cpu_smooth[] = {
    "c2c:f32:64,batch=2048", "c2c:f32:1000,batch=131", "c2c:f32:1024,batch=128",
    "c2c:f32:4096,batch=32", "c2c:f64:64,batch=1024",  "c2c:f64:1000,batch=65",
    "c2c:f64:1024,batch=64", "c2c:f64:4096,batch=16",  "c2c:f64:256",
    "r2c:f32:2048",          "r2c:f64:375,batch=256",  NULL,
};

static const char *const cpu_long[] = {
    "c2c:f32:65536,batch=2", "c2c:f32:1048576", "c2c:f64:65536", "c2c:f64:1048576", NULL,
};

static const char *const cpu_prime[] = {
    "c2c:f32:1009,batch=129",
    "c2c:f32:10007,batch=13",
    "c2c:f64:1009,batch=64",
    "c2c:f64:10007,batch=6",
    NULL,
};

static const char *const cpu_multi_d[] = {
    "c2c:f32:512x512",     "c2c:f64:512x512",     "c2c:f64:64x64x64",
    "c2c:f64:125x125x125", "c2c:f64:128x128x128", "r2c:f32:96x96x96",
    "r2c:f32:100x100x100", "r2c:f32:160x160x160", NULL,
};

static const char *const cpu_strided[] = {
    "c2c:f64:1024,batch=256,stride=256",
    "c2c:f64:160,batch=64,stride=64",
    NULL,
};

typedef struct problem_class {
    const char *suite, *name;
    const char *const *words;
} problem_class;

static const problem_class classes[] = {
    {"gpu", "one-pass", gpu_one_pass}, {"gpu", "long", gpu_long},
    {"gpu", "prime", gpu_prime},       {"gpu", "real", gpu_real},
    {"gpu", "multi-d", gpu_multi_d},   {"gpu", "strided", gpu_strided},
    {"gpu", "half", gpu_half},         {"cpu", "smooth", cpu_smooth},
    {"cpu", "long", cpu_long},         {"cpu", "prime", cpu_prime},
    {"cpu", "multi-d", cpu_multi_d},   {"cpu", "strided", cpu_strided},
};

static bool selects(const char *name, const problem_class *entry) {
    char full_name[BENCH_WORD_CAPACITY];
    snprintf(full_name, sizeof full_name, "%s/%s", entry->suite, entry->name);
    return strcmp(name, entry->suite) == 0 || strcmp(name, full_name) == 0;
}

int bench_suite_items(const char *name, uint64_t seed, bench_item *items) {
    if (strcmp(name, "gpu/random") == 0)
        return bench_random_gpu_items(seed, items);
    if (strcmp(name, "cpu/random") == 0)
        return bench_random_cpu_items(seed, items);

    int count = bench_pipeline_items(name, items);
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        if (!selects(name, &classes[i]))
            continue;
        for (const char *const *word = classes[i].words; *word; word++, count++) {
            items[count].class_name = classes[i].name;
            snprintf(items[count].word, sizeof items[count].word, "%s", *word);
        }
    }
    return count;
}

const char *const *bench_suite(const char *name) {
    static bench_item items[BENCH_SUITE_CAPACITY];
    static const char *words[BENCH_SUITE_CAPACITY + 1];
    int count = bench_suite_items(name, BENCH_DEFAULT_SEED, items);
    for (int i = 0; i < count; i++)
        words[i] = items[i].word;
    words[count] = NULL;
    return count > 0 ? words : NULL;
}
