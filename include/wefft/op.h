/* Ops: pointwise arithmetic that runs inside a transform's passes, so it costs no trip through
 * memory. An op is written once, in the C that every back end accepts:
 *
 *     WEFFT_DEFINE_CODE(damp, 0, 1, 0,
 *         const real factor = exp(-parameter[0] * index[0]);
 *         re *= factor;
 *         im *= factor;)
 *
 *     wefft_op op = {WEFFT_OP_INIT, .place = WEFFT_AT_STORE, .code = &damp};
 *     problem.ops = &op;
 *     problem.op_count = 1;
 *
 * docs/ops.md is the manual. */
#ifndef WEFFT_OP_H
#define WEFFT_OP_H

#include <math.h>
#include <wefft/wefft.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For all of a problem's ops together, except the settings, of which each op has its own. */
enum {
    WEFFT_MAX_OPS = 8,
    WEFFT_MAX_ARRAYS = 12,
    WEFFT_MAX_PARAMETERS = 32,
    WEFFT_MAX_SUMS = 16,
    WEFFT_MAX_SETTINGS = 8
};

/* Defines `static const wefft_code name`. The three counts are constants, and say how many arrays,
 * parameters and sums the statements use. Those see:
 *
 *     real, real2, wide   float or double; a pair of them, with .x and .y; a 64-bit integer
 *     re, im              the value, to be changed; of real data, im is 0 and is then dropped
 *     index[a], shape[a]  the point's index along the problem's axis a, and that axis's length
 *     offset              the sum of index[a] * strides[a], with the strides of the wefft_op
 *     setting[i]          the wefft_op's settings, which are compiled in
 *     parameter[i]        the execution's parameters, as reals
 *     array[i]            the execution's arrays, as pointers to reals
 *     integers[i]         the same, as pointers to 32-bit integers
 *     sum[i]              to be added to
 *     load_pair(array[i], j), store_pair(array[i], j, x, y)   for complex element j
 *
 * Only an op at the store may write to arrays, and no point may read what another writes. */
#define WEFFT_DEFINE_CODE(name, arrays, parameters, sums, ...)                                     \
    WEFFT_LOOPS_(name##_f32_, , float, f32, sums, __VA_ARGS__)                                     \
    WEFFT_LOOPS_(name##_f64_, , double, f64, sums, __VA_ARGS__)                                    \
    WEFFT_LOOPS_(name##_wide_f32_, WEFFT_WIDE_VECTORS_, float, f32, sums, __VA_ARGS__)             \
    WEFFT_LOOPS_(name##_wide_f64_, WEFFT_WIDE_VECTORS_, double, f64, sums, __VA_ARGS__)            \
    static const wefft_code name = {                                                               \
        sizeof(wefft_code),                                                                        \
        #name,                                                                                     \
        WEFFT_TEXT_(__VA_ARGS__),                                                                  \
        arrays,                                                                                    \
        parameters,                                                                                \
        sums,                                                                                      \
        {{name##_f32_, name##_f64_}, {name##_wide_f32_, name##_wide_f64_}}};

typedef struct wefft_span wefft_span;

/* What WEFFT_DEFINE_CODE makes. With no `loops`, the code runs on GPUs only. */
typedef struct wefft_code {
    size_t size;
    const char *name, *text;
    int arrays, parameters, sums;
    /* [0] for any CPU and [1] for one with AVX2 and FMA; each for F32 and for F64. */
    void (*loops[2][2])(const wefft_span *span);
} wefft_code;

typedef enum wefft_op_place {
    WEFFT_AT_LOAD = 0,
    WEFFT_AT_SPECTRUM = 1, /* of a round trip */
    WEFFT_AT_STORE = 2     /* after the scale */
} wefft_op_place;

typedef enum wefft_op_kind {
    WEFFT_RUN_CODE = 0,
    /* These take one array each, and multiply by its element `offset`. */
    WEFFT_MULTIPLY = 1,
    WEFFT_MULTIPLY_CONJUGATE = 2,
    WEFFT_MULTIPLY_REAL = 3,
    /* Takes a complex array for each axis in `axes`, and multiplies by their elements index[a]. */
    WEFFT_MULTIPLY_PHASES = 4
} wefft_op_kind;

struct wefft_op {
    size_t size;
    wefft_op_place place;
    wefft_op_kind kind;
    const wefft_code *code; /* for WEFFT_RUN_CODE; its loops must outlive the plan */
    uint32_t axes;          /* for WEFFT_MULTIPLY_PHASES: bit a stands for axis a */

    /* All zero means dense C order over the transformed axes, the same for every batch item; or,
     * if no axis is transformed, over all of them. */
    int64_t strides[WEFFT_MAX_RANK];
    int64_t settings[WEFFT_MAX_SETTINGS];

    /* For a problem that is a part of a larger array: code sees index[a] counted from origin[a],
     * and shape[a] as given here unless that is 0. Offsets and phases still count from 0. */
    int64_t origin[WEFFT_MAX_RANK], shape[WEFFT_MAX_RANK];
};

#define WEFFT_OP_INIT .size = sizeof(wefft_op)

/* ---- The rest serves WEFFT_DEFINE_CODE ---- */

/* Rows of points for the CPU. Point i of row r is element r * pitch + i of `re` and `im`. */
struct wefft_span {
    int rows, count, pitch;
    void *re, *im;
    void *sums; /* NULL, or where column i adds to sum s: element s * pitch + i */
    int index[WEFFT_MAX_RANK], index_per_row[WEFFT_MAX_RANK], index_per_point[WEFFT_MAX_RANK];
    int64_t offset, offset_per_row, offset_per_point;
    const int *shape;
    const int64_t *settings;
    const double *parameters; /* WEFFT_MAX_PARAMETERS can be read */
    void *const *arrays;      /* and WEFFT_MAX_ARRAYS */
};

#define WEFFT_PAIRS_(real, suffix)                                                                 \
    typedef struct wefft_pair_##suffix##_ {                                                        \
        real x, y;                                                                                 \
    } wefft_pair_##suffix##_;                                                                      \
    static inline wefft_pair_##suffix##_ wefft_load_##suffix##_(const real array[], int64_t i) {   \
        wefft_pair_##suffix##_ pair = {array[2 * i], array[2 * i + 1]};                            \
        return pair;                                                                               \
    }                                                                                              \
    static inline void wefft_store_##suffix##_(real array[], int64_t i, real x, real y) {          \
        array[2 * i] = x;                                                                          \
        array[2 * i + 1] = y;                                                                      \
    }
WEFFT_PAIRS_(float, f32)
WEFFT_PAIRS_(double, f64)

#define WEFFT_TEXT_(...) #__VA_ARGS__

#if defined(__GNUC__) && defined(__x86_64__)
#define WEFFT_WIDE_VECTORS_ __attribute__((target("avx2,fma")))
#else
#define WEFFT_WIDE_VECTORS_
#endif

#if defined(__GNUC__)
#define WEFFT_RESTRICT_ __restrict__
#else
#define WEFFT_RESTRICT_
#endif

#if defined(__clang__)
/* An op that calls libm cannot be vectorised, which is no fault; under -g, Clang heeds this pragma
 * only if it holds for the whole file. With assume_safety, Clang would let a vector's points share
 * any local array that stays in memory, such as `index` in index[i]. */
#pragma clang diagnostic ignored "-Wpass-failed"
#define WEFFT_INDEPENDENT_ _Pragma("clang loop vectorize(enable)")
#elif defined(__GNUC__)
#define WEFFT_INDEPENDENT_ _Pragma("GCC ivdep")
#else
#define WEFFT_INDEPENDENT_
#endif

/* Lists that are spelled out let the compiler drop the entries that an op does not use. */
#define WEFFT_FOUR_(f, i) f(i), f((i) + 1), f((i) + 2), f((i) + 3)
#define WEFFT_EIGHT_(f, i) WEFFT_FOUR_(f, i), WEFFT_FOUR_(f, (i) + 4)
#define WEFFT_SIXTEEN_(f, i) WEFFT_EIGHT_(f, i), WEFFT_EIGHT_(f, (i) + 8)
#define WEFFT_SHAPE_(a) span_->shape[a]
#define WEFFT_SETTING_(i) span_->settings[i]
#define WEFFT_PARAMETER_(i) (real) span_->parameters[i]
#define WEFFT_ARRAY_(i) (real *)span_->arrays[i]
#define WEFFT_INTEGERS_(i) (int *)span_->arrays[i]
#define WEFFT_PER_POINT_(a) span_->index_per_point[a]
#define WEFFT_ROW_START_(a) (span_->index[a] + row_ * span_->index_per_row[a])
#define WEFFT_INDEX_(a) (row_start_[a] + point_ * per_point_[a])

#define WEFFT_ROW_(sum_count, ...)                                                                 \
    WEFFT_INDEPENDENT_                                                                             \
    for (int point_ = 0; point_ < count_; point_++) {                                              \
        const int index[] = {WEFFT_SIXTEEN_(WEFFT_INDEX_, 0)};                                     \
        const wide offset = row_offset_ + point_ * offset_per_point_;                              \
        real re = re_[point_], im = im_[point_], sum[WEFFT_MAX_SUMS] = {0};                        \
        (void)index, (void)offset;                                                                 \
        do { /* so that a stray `continue` cannot skip the stores */                               \
            __VA_ARGS__;                                                                           \
        } while (0);                                                                               \
        re_[point_] = re;                                                                          \
        im_[point_] = im;                                                                          \
        for (int sum_ = 0; sum_ < (sum_count); sum_++)                                             \
            sums_[sum_ * pitch_ + point_] += sum[sum_];                                            \
    }

#define WEFFT_LOOPS_(function, attributes, scalar, suffix, sum_count, ...)                         \
    attributes static inline void function##rows_(                                                 \
        const wefft_span *span_, scalar *WEFFT_RESTRICT_ all_re_, scalar *WEFFT_RESTRICT_ all_im_, \
        scalar *WEFFT_RESTRICT_ sums_) {                                                           \
        typedef scalar real;                                                                       \
        typedef wefft_pair_##suffix##_ real2;                                                      \
        typedef int64_t wide;                                                                      \
        real2 (*const load_pair)(const real *, wide) = wefft_load_##suffix##_;                     \
        void (*const store_pair)(real *, wide, real, real) = wefft_store_##suffix##_;              \
        const int shape[] = {WEFFT_SIXTEEN_(WEFFT_SHAPE_, 0)};                                     \
        const wide setting[] = {WEFFT_EIGHT_(WEFFT_SETTING_, 0)};                                  \
        const real parameter[] = {WEFFT_SIXTEEN_(WEFFT_PARAMETER_, 0),                             \
                                  WEFFT_SIXTEEN_(WEFFT_PARAMETER_, 16)};                           \
        real *const array[] = {WEFFT_EIGHT_(WEFFT_ARRAY_, 0), WEFFT_FOUR_(WEFFT_ARRAY_, 8)};       \
        int *const integers[] = {WEFFT_EIGHT_(WEFFT_INTEGERS_, 0),                                 \
                                 WEFFT_FOUR_(WEFFT_INTEGERS_, 8)};                                 \
        const int per_point_[] = {WEFFT_SIXTEEN_(WEFFT_PER_POINT_, 0)};                            \
        const int rows_ = span_->rows, count_ = span_->count;                                      \
        const wide pitch_ = span_->pitch, offset_per_point_ = span_->offset_per_point;             \
        (void)load_pair, (void)store_pair, (void)shape, (void)setting, (void)parameter;            \
        (void)array, (void)integers;                                                               \
        for (int row_ = 0; row_ < rows_; row_++) {                                                 \
            const int row_start_[] = {WEFFT_SIXTEEN_(WEFFT_ROW_START_, 0)};                        \
            const wide row_offset_ = span_->offset + row_ * span_->offset_per_row;                 \
            real *const re_ = all_re_ + row_ * pitch_;                                             \
            real *const im_ = all_im_ + row_ * pitch_;                                             \
            if ((sum_count) > 0 && sums_) {                                                        \
                WEFFT_ROW_(sum_count, __VA_ARGS__)                                                 \
            } else {                                                                               \
                WEFFT_ROW_(0, __VA_ARGS__)                                                         \
            }                                                                                      \
        }                                                                                          \
    }                                                                                              \
    attributes static void function(const wefft_span *span_) {                                     \
        function##rows_(span_, (scalar *)span_->re, (scalar *)span_->im, (scalar *)span_->sums);   \
    }

#ifdef __cplusplus
}
#endif

#endif
