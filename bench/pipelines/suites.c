/* The suites gpu/pipelines and cpu/pipelines. */
#include "suites.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* The grids of GROMACS's, Quantum ESPRESSO's and CP2K's benchmarks. The CPU takes the smaller ones,
 * for which FFTW plans in seconds. */
static const char *const gpu_pme[] = {"52x52x52",    "64x64x64",    "84x84x72",    "96x96x96",
                                      "100x100x100", "128x128x128", "160x160x160", "192x192x192",
                                      "280x128x128", "256x256x256", "320x320x320", NULL};
static const char *const cpu_pme[] = {"52x52x52",    "64x64x64",    "84x84x72",    "96x96x96",
                                      "100x100x100", "128x128x128", "160x160x160", NULL};
static const char *const gpu_potential[] = {"72x72x72", "96x96x96", "128x128x128", "180x180x180",
                                            NULL};
static const char *const cpu_potential[] = {"72x72x72", "96x96x96", "128x128x128", NULL};
static const char *const gpu_density[] = {
    "75x75x75", "125x125x125", "160x160x160", "200x200x200", "256x256x256", "400x400x400", NULL};
static const char *const cpu_density[] = {"75x75x75", "125x125x125", "160x160x160", NULL};

/* Beyond the caches: 512 MiB on a GPU, and 64 MiB on the CPU. */
static const char *const gpu_lines[] = {"256,batch=262144",
                                        "512,batch=131072",
                                        "1024,batch=65536",
                                        "2048,batch=32768",
                                        "4096,batch=16384",
                                        "8192,batch=8192",
                                        NULL};
static const char *const cpu_lines[] = {"256,batch=32768",
                                        "512,batch=16384",
                                        "1024,batch=8192",
                                        "2048,batch=4096",
                                        "4096,batch=2048",
                                        "8192,batch=1024",
                                        NULL};
/* 1 MiB, where arithmetic sets the pace and fusion saves little. */
static const char *const cached_lines[] = {"256,batch=512",
                                           "512,batch=256",
                                           "1024,batch=128",
                                           "2048,batch=64",
                                           "4096,batch=32",
                                           "8192,batch=16",
                                           NULL};
static const char *const boxes[] = {"64x64x64", "128x128x128", NULL};

typedef struct pipeline_class {
    const char *device, *name;
    const char *kind;
    const char *const *sizes;
    const char *options;
} pipeline_class;

static const pipeline_class classes[] = {
    {"gpu", "pme", "pme:f32", gpu_pme, ""},
    {"gpu", "pme-sums", "pme:f32", gpu_pme, ",sums"},
    {"gpu", "potential", "potential:f64", gpu_potential, ",batch=32"},
    {"gpu", "density", "density:f64", gpu_density, ""},
    {"gpu", "convolve", "convolve:f32", gpu_lines, ""},
    {"gpu", "padded", "convolve:f32", boxes, ",padded"},
    {"cpu", "pme", "pme:f32", cpu_pme, ""},
    {"cpu", "pme-sums", "pme:f32", cpu_pme, ",sums"},
    {"cpu", "potential", "potential:f64", cpu_potential, ",batch=4"},
    {"cpu", "density", "density:f64", cpu_density, ""},
    {"cpu", "convolve", "convolve:f32", cpu_lines, ""},
    {"cpu", "convolve-cached", "convolve:f32", cached_lines, ""},
    {"cpu", "padded", "convolve:f32", boxes, ",padded"},
};

static bool selects(const char *name, const pipeline_class *entry) {
    char suite[BENCH_WORD_CAPACITY], one_class[BENCH_WORD_CAPACITY];
    snprintf(suite, sizeof suite, "%s/pipelines", entry->device);
    snprintf(one_class, sizeof one_class, "%s/pipelines/%s", entry->device, entry->name);
    return strcmp(name, suite) == 0 || strcmp(name, one_class) == 0;
}

int bench_pipeline_items(const char *name, bench_item *items) {
    int count = 0;
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        const pipeline_class *entry = &classes[i];
        for (const char *const *size = entry->sizes; selects(name, entry) && *size; size++) {
            bench_item *item = &items[count++];
            item->class_name = entry->name;
            snprintf(item->word, sizeof item->word, "%s:%s%s", entry->kind, *size, entry->options);
        }
    }
    return count;
}
