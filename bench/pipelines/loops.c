/* The helpers as plain loops on one thread, vectorized where the compiler can. */
#include "pipelines/helper.h"

#include <math.h>
#include <string.h>

#if defined(__clang__)
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
/* It warns of each loop that it leaves scalar. */
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* The library picks its vectors at run time, so the loops get the same chance. */
#if defined(__x86_64__)
#define WIDE_VECTORS __attribute__((target("avx2,fma")))
#define HAS_WIDE_VECTORS (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#else
#define WIDE_VECTORS
#define HAS_WIDE_VECTORS false
#endif

#define exp(power) _Generic((power), float : expf, double : exp)(power)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, attributes and statements */

/* A row's sums are added up in its own precision, and the rows' in double. */
#define LOOP(function, attributes, scalar, type, ...)                                              \
    attributes static void function(const bench_helper *helper, void *to, const void *from) {      \
        typedef scalar real;                                                                       \
        typedef struct {                                                                           \
            real x, y;                                                                             \
        } pair;                                                                                    \
        const int nx = helper->shape[0], ny = helper->shape[1], nz = helper->shape[2];             \
        const int *other = helper->other_shape, ox = other[0], oy = other[1], oz = other[2];       \
        const real *reals = from, *real_table = helper->table;                                     \
        const pair *pairs = from, *pair_table = helper->table;                                     \
        const int *map = helper->map;                                                              \
        const bool with_sums = helper->sums != NULL;                                               \
        (void)ox, (void)oy, (void)oz, (void)reals, (void)real_table, (void)pairs;                  \
        (void)pair_table, (void)map;                                                               \
        real constant[BENCH_CONSTANTS];                                                            \
        for (int i = 0; i < BENCH_CONSTANTS; i++)                                                  \
            constant[i] = (real)helper->constants[i];                                              \
        (void)constant;                                                                            \
        double total[BENCH_SUMS] = {0};                                                            \
        for (int item = 0; item < helper->items; item++)                                           \
            for (int x = 0; x < nx; x++)                                                           \
                for (int y = 0; y < ny; y++) {                                                     \
                    real sum[BENCH_SUMS] = {0};                                                    \
                    INDEPENDENT                                                                    \
                    for (int z = 0; z < nz; z++) {                                                 \
                        const int point = (x * ny + y) * nz + z;                                   \
                        int place = item * nx * ny * nz + point;                                   \
                        type value;                                                                \
                        __VA_ARGS__((type *)to)[place] = value;                                    \
                    }                                                                              \
                    for (int i = 0; with_sums && i < BENCH_SUMS; i++)                              \
                        total[i] += sum[i];                                                        \
                }                                                                                  \
        for (int i = 0; with_sums && i < BENCH_SUMS; i++)                                          \
            ((real *)helper->sums)[i] = (real)total[i];                                            \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#define FORMULA(name, type, ...)                                                                   \
    LOOP(name##_f32, , float, type, __VA_ARGS__)                                                   \
    LOOP(name##_f64, , double, type, __VA_ARGS__)                                                  \
    LOOP(name##_wide_f32, WIDE_VECTORS, float, type, __VA_ARGS__)                                  \
    LOOP(name##_wide_f64, WIDE_VECTORS, double, type, __VA_ARGS__)
#include "pipelines/formulas.h"
#undef FORMULA

typedef void loop(const bench_helper *helper, void *to, const void *from);

/* By formula, then width of the vectors, then precision. */
static loop *const loops[BENCH_FORMULAS][2][2] = {
#define FORMULA(name, ...) [name] = {{name##_f32, name##_f64}, {name##_wide_f32, name##_wide_f64}},
#include "pipelines/formulas.h"
};

static bool run(const bench_site *site, const bench_helper *helper, void *state, void *to,
                const void *from, message *error) {
    (void)site, (void)state, (void)error;
    loops[helper->formula][HAS_WIDE_VECTORS][helper->precision == WEFFT_F64](helper, to, from);
    return true;
}

static bool clear(const bench_site *site, void *array, int64_t bytes, message *error) {
    (void)site, (void)error;
    memset(array, 0, (size_t)bytes);
    return true;
}

const bench_helper_runner bench_cpu_helpers = {.item_by_item = true, .run = run, .clear = clear};
