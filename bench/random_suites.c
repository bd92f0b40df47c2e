/* Suites of seeded random sizes, which show whether speed holds away from the fixed suites. */
#include "random.h"
#include "suites.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

typedef bool length_test(int64_t length);

static bool is_any(int64_t length) {
    return length > 0;
}

static bool is_smooth(int64_t length) {
    for (int factor = 2; factor <= 7; factor++)
        while (length % factor == 0)
            length /= factor;
    return length == 1;
}

static bool is_prime(int64_t length) {
    for (int64_t factor = 2; factor * factor <= length; factor++)
        if (length % factor == 0)
            return false;
    return true;
}

typedef struct random_class {
    const char *name, *kind;
    int count, rank;
    length_test *accepts;
    double shortest, longest; /* of each axis */
} random_class;

static const random_class gpu_classes[] = {
    {"smooth", "c2c", 36, 1, is_smooth, 8, 16384},
    {"prime", "c2c", 28, 1, is_prime, 17, 200000},
    {"arbitrary", "c2c", 28, 1, is_any, 20, 200000},
    {"long", "c2c", 28, 1, is_smooth, 20000, 8000000},
    {"real", "r2c", 20, 1, is_smooth, 16, 2000000},
    {"real", "r2c", 8, 1, is_any, 20, 20000},
    {"2-d", "c2c", 16, 2, is_smooth, 16, 2800},
    {"2-d", "r2c", 10, 2, is_smooth, 16, 4000},
    {"3-d", "c2c", 16, 3, is_smooth, 16, 240},
    {"3-d", "r2c", 10, 3, is_smooth, 16, 300},
    {0},
};

static const random_class cpu_classes[] = {
    {"smooth", "c2c", 8, 1, is_smooth, 8, 8192},   {"prime", "c2c", 6, 1, is_prime, 17, 20000},
    {"arbitrary", "c2c", 6, 1, is_any, 20, 20000}, {"long", "c2c", 4, 1, is_smooth, 20000, 500000},
    {"real", "r2c", 6, 1, is_smooth, 16, 16384},   {"2-d", "c2c", 2, 2, is_smooth, 32, 600},
    {"2-d", "r2c", 2, 2, is_smooth, 32, 600},      {"3-d", "c2c", 2, 3, is_smooth, 24, 128},
    {"3-d", "r2c", 4, 3, is_smooth, 24, 128},      {0},
};

/* Every octave of the range is as likely as any other. */
static int64_t draw_length(const random_class *from, uint64_t *state) {
    double spread = pow(from->longest / from->shortest, bench_random_uniform(state));
    int64_t length = (int64_t)(from->shortest * spread);
    while (!from->accepts(length))
        length++;
    return length;
}

/* The batch is the largest that fits in `total_bytes`. */
static void draw_word(const random_class *from, bool f64, int64_t total_bytes, uint64_t *state,
                      char *word) {
    bool real = from->kind[0] == 'r';
    int64_t item_bytes = (int64_t)(f64 ? sizeof(double) : sizeof(float)) * (real ? 1 : 2);
    int used = snprintf(word, BENCH_WORD_CAPACITY, "%s:%s", from->kind, f64 ? "f64" : "f32");
    for (int axis = 0; axis < from->rank; axis++) {
        int64_t length = draw_length(from, state);
        item_bytes *= length;
        used += snprintf(word + used, (size_t)(BENCH_WORD_CAPACITY - used), "%c%" PRId64,
                         axis == 0 ? ':' : 'x', length);
    }
    int64_t batch = total_bytes / item_bytes;
    if (batch > 1)
        snprintf(word + used, (size_t)(BENCH_WORD_CAPACITY - used), ",batch=%" PRId64, batch);
}

static int draw_items(const random_class *classes, int64_t total_bytes, uint64_t seed,
                      bench_item *items) {
    /* Without this, neighbouring seeds would start with neighbouring sizes. */
    uint64_t state = seed * 0x9E3779B97F4A7C15U;
    int count = 0;
    for (const random_class *from = classes; from->name; from++) {
        for (int i = 0; i < from->count; i++, count++) {
            items[count].class_name = from->name;
            draw_word(from, i % 2 == 1, total_bytes, &state, items[count].word);
        }
    }
    return count;
}

int bench_random_gpu_items(uint64_t seed, bench_item *items) {
    return draw_items(gpu_classes, INT64_C(256) << 20, seed, items);
}

int bench_random_cpu_items(uint64_t seed, bench_item *items) {
    return draw_items(cpu_classes, INT64_C(1) << 20, seed, items);
}
