/* Writes each of the eight kinds as a DFT between two of four ops.
 *
 * A line x of length n has an extension E: x, and then its mirror image, which is negated if the
 * cosines or sines are odd about that end. With t(a) = exp(-2 pi i a), and V the DFT of v:
 *
 *     DCT-I       v[p] = E[p], of length 2n-2    y[k] = Re V[k]
 *     DST-I       v[p] = E[p-1], of length 2n+2  y[k-1] = -Im V[k]
 *     DCT-II      v[p] = E[2p], of length n      y[k] - i y[n-k] = 2 t(k/4n) V[k]
 *     DCT-IV      v[p] = (-1)^p E[2p]            y[h+k] - i y[h-k] = 2 t((n+2k)/8n) V[k]
 *     of odd n    with h = (n-1)/2
 *     DCT-IV      v[p] = t((8p+1)/16n) (x[2p] + i x[n-1-2p]), of length n/2
 *     of even n                                  y[2k] - i y[n-1-2k] = 2 t((8k+1)/16n) V[k]
 *
 * Type III is type II backwards. The sines of type II, and of type IV for odd n, have the other
 * sign in the mirror image and their results in reverse order. */
#include "solvers/r2r_line.h"

#include "base/error.h"
#include "base/roots.h"

#include <stdlib.h>
#include <string.h>

/* ---- The ops. Their array 0 is the real one, and `offset` leads to the line. ---- */

/* Point p is E[p * step - shift], where E[i] is x[mirror - i] from i = n on. */
typedef struct extension {
    int64_t step, mirror;
    int64_t first_in_image; /* the first point that reaches E[n] */
    bool shift;             /* then E[-1] and E[n] are zeros, which no array holds */
    bool negates_image, negates_odd_points;
} extension;

/* The settings that set_extension writes. The first three count scalars of the array. */
#define START setting[0]
#define IMAGE_START setting[1]
#define STEP setting[2]
#define FIRST_IN_IMAGE ((int)setting[3])
#define HAS_ZEROS setting[4]
#define NEGATES_IMAGE setting[5]
#define NEGATES_ODD_POINTS setting[6]

/* Each test of a setting comes first, so that a CPU's compiler can take it out of the loop. */
#define LOCATE_IN_EXTENSION                                                                        \
    const int in_image = index[0] >= FIRST_IN_IMAGE;                                               \
    const wide place =                                                                             \
        in_image ? offset + IMAGE_START - index[0] * STEP : offset + START + index[0] * STEP;      \
    const int is_zero = HAS_ZEROS && ((index[0] == 0) | (index[0] == FIRST_IN_IMAGE))

/* Point k is two reals, at first + k * first_step and at second + k * second_step. */
typedef struct pairs {
    int64_t first, first_step, second, second_step;
    bool lone_start; /* point 0 is real, and has only the first */
} pairs;

/* The settings are those five fields, in scalars of the array. */
#define LOCATE_PAIR                                                                                \
    const wide first = offset + setting[0] + index[0] * setting[1];                                \
    const wide partner = offset + setting[2] + index[0] * setting[3];                              \
    const wide second = setting[4] && index[0] == 0 ? first : partner;                             \
    const real2 twiddle = load_pair(array[1], index[0])

/* clang-format off */
WEFFT_DEFINE_CODE(read_extension, 1, 0, 0,
    LOCATE_IN_EXTENSION;
    re = array[0][is_zero ? offset : place];
    re = is_zero ? 0 : re;
    re = NEGATES_IMAGE && in_image ? -re : re;
    re = NEGATES_ODD_POINTS && (index[0] & 1) ? -re : re;)

/* The transform of an odd extension, which alone has zeros, is imaginary. */
WEFFT_DEFINE_CODE(write_extension, 1, 0, 0,
    LOCATE_IN_EXTENSION;
    const real value = HAS_ZEROS ? -im : re;
    if (!is_zero)
        array[0][place] = NEGATES_IMAGE && in_image ? -value : value;)

WEFFT_DEFINE_CODE(read_pairs, 2, 0, 0,
    LOCATE_PAIR;
    const real x = array[0][first];
    const real y = array[0][second];
    re = x * twiddle.x - y * twiddle.y;
    im = x * twiddle.y + y * twiddle.x;)

/* Where the two places are one, the first real is the one that stays. */
WEFFT_DEFINE_CODE(write_pairs, 2, 0, 0,
    LOCATE_PAIR;
    array[0][second] = -(re * twiddle.y + im * twiddle.x);
    array[0][first] = re * twiddle.x - im * twiddle.y;)
/* clang-format on */

/* Instructions for each point, once the settings are compiled in. */
enum { EXTENSION_WORK = 4, PAIRS_WORK = 10 };

/* ---- The eight kinds ---- */

/* Entry k is magnitude * t((start + k * step) / order). */
typedef struct twiddles {
    int64_t count, start, step, order;
    long double magnitude;
} twiddles;

/* A real side of the DFT is an extension, and so is the complex side if there are no twiddles.
 * Otherwise a complex side is pairs. */
typedef struct method {
    int64_t dft_length;
    int sign;
    bool real_input, real_output;
    extension extension;
    pairs pairs;
    twiddles twiddles;
} method;

static pairs reversed(pairs given, int64_t n) {
    return (pairs){n - 1 - given.first, -given.first_step, n - 1 - given.second, -given.second_step,
                   given.lone_start};
}

/* The even elements upwards, and then the odd ones downwards (Makhoul's order). */
static extension every_second(int64_t n, bool negates_image) {
    return (extension){.step = 2,
                       .mirror = 2 * n - 1,
                       .first_in_image = (n + 1) / 2,
                       .negates_image = negates_image};
}

static method type_1(int64_t n, bool sine) {
    return (method){.dft_length = sine ? 2 * n + 2 : 2 * n - 2,
                    .sign = WEFFT_FORWARD,
                    .real_input = true,
                    .extension = {.step = 1,
                                  .mirror = sine ? 2 * n : 2 * n - 2,
                                  .first_in_image = sine ? n + 1 : n,
                                  .shift = sine,
                                  .negates_image = sine}};
}

static method type_2(int64_t n, bool sine) {
    pairs from_both_ends = {0, 1, n, -1, .lone_start = true};
    return (method){.dft_length = n,
                    .sign = WEFFT_FORWARD,
                    .real_input = true,
                    .extension = every_second(n, sine),
                    .pairs = sine ? reversed(from_both_ends, n) : from_both_ends,
                    .twiddles = {n / 2 + 1, .step = 1, .order = 4 * n, .magnitude = 2}};
}

/* A c2r counts each pair twice, which gives the factor of 2. */
static method type_3(int64_t n, bool sine) {
    method mirror = type_2(n, sine);
    mirror.real_input = false;
    mirror.real_output = true;
    mirror.twiddles.magnitude = 1;
    return mirror;
}

static method odd_type_4(int64_t n, bool sine) {
    extension alternating = every_second(n, !sine);
    alternating.negates_odd_points = true;
    pairs from_middle = {n / 2, 1, n / 2, -1, .lone_start = false};
    return (method){.dft_length = n,
                    .sign = WEFFT_FORWARD,
                    .real_input = true,
                    .extension = alternating,
                    .pairs = sine ? reversed(from_middle, n) : from_middle,
                    .twiddles = {n / 2 + 1, .start = n, .step = 2, .order = 8 * n, .magnitude = 2}};
}

/* The sines are the cosines with every angle negated and a quarter turn added. One table serves
 * both ends, so it holds half of that turn, and the square root of the factor. */
static method even_type_4(int64_t n, bool sine) {
    return (method){.dft_length = n / 2,
                    .sign = sine ? WEFFT_BACKWARD : WEFFT_FORWARD,
                    .pairs = {0, 2, n - 1, -2, .lone_start = false},
                    .twiddles = {n / 2, .start = sine ? 2 * n - 1 : 1, .step = sine ? -8 : 8,
                                 .order = 16 * n, .magnitude = sqrtl(2)}};
}

static method method_for(wefft_r2r_kind kind, int64_t n) {
    bool sine = kind >= WEFFT_DST1;
    switch (kind) {
    case WEFFT_DCT1:
    case WEFFT_DST1:
        return type_1(n, sine);
    case WEFFT_DCT2:
    case WEFFT_DST2:
        return type_2(n, sine);
    case WEFFT_DCT3:
    case WEFFT_DST3:
        return type_3(n, sine);
    case WEFFT_DCT4:
    case WEFFT_DST4:
        return n % 2 == 1 ? odd_type_4(n, sine) : even_type_4(n, sine);
    default:
        return (method){n, WEFFT_FORWARD, true, true,
                        .extension = {.step = 1, .first_in_image = n}};
    }
}

/* ---- The stage ---- */

static void fill_twiddles(const twiddles *wanted, const wf_root_source *roots,
                          wefft_precision precision, void *table) {
    for (int64_t k = 0; k < wanted->count; k++) {
        int64_t exponent = (wanted->order + wanted->start + k * wanted->step) % wanted->order;
        wf_root root = wf_root_source_get(roots, exponent);
        wf_set_real(table, precision, 2 * k, wanted->magnitude * root.re);
        wf_set_real(table, precision, 2 * k + 1, -wanted->magnitude * root.im);
    }
}

static wefft_status bind_twiddles(wefft_device *device, const twiddles *wanted,
                                  wefft_precision precision, wf_request *request, wf_slot *slot) {
    int64_t bytes = wanted->count * wf_element_bytes(WF_INTERLEAVED, precision);
    void *table = NULL;
    WF_TRY(wf_constant_draft(device, bytes, "the table of a DCT or DST", &table));
    wf_root_source roots;
    if (!wf_root_source_init(&roots, wanted->order)) {
        free(table);
        return WF_OUT_OF_HOST_MEMORY();
    }
    fill_twiddles(wanted, &roots, precision, table);
    wf_root_source_free(&roots);
    wefft_status status = wf_bind_table(request, device, table, bytes, slot);
    free(table);
    return status;
}

/* Split strides count scalars, as the real arrays' do. */
static void add_dft(const wf_r2r_lines *lines, const method *how, wf_request *request) {
    wf_problem stage = {.in_format = how->real_input ? WF_REAL : WF_SPLIT,
                        .out_format = how->real_output ? WF_REAL : WF_SPLIT,
                        .storage = lines->precision,
                        .sign = how->sign,
                        .scale = lines->scale,
                        .rank = lines->rank,
                        .loaded_by_ops = true,
                        .stored_by_ops = true};
    for (int axis = 0; axis < lines->rank; axis++) {
        const wf_problem_axis *given = &lines->axes[axis];
        stage.axes[axis] = (wf_problem_axis){.length = given->length,
                                             .in_stride = given->in_stride,
                                             .out_stride = given->out_stride};
    }
    stage.axes[0].length = how->dft_length;
    stage.axes[0].transformed = lines->kind != WF_R2R_COPY;
    stage.axes[0].halved = how->real_input != how->real_output;
    wf_add_stage(request, &stage);
}

static void set_extension(wf_op *op, const extension *map, int64_t stride) {
    const int64_t settings[] = {-map->shift * stride,
                                (map->mirror + map->shift) * stride,
                                map->step * stride,
                                map->first_in_image,
                                map->shift,
                                map->negates_image,
                                map->negates_odd_points};
    memcpy(op->settings, settings, sizeof settings);
    op->work = EXTENSION_WORK;
}

static void set_pairs(wf_op *op, const pairs *map, int64_t stride) {
    const int64_t settings[] = {map->first * stride, map->first_step * stride, map->second * stride,
                                map->second_step * stride, map->lone_start};
    memcpy(op->settings, settings, sizeof settings);
    op->work = PAIRS_WORK;
}

static wefft_status add_access(const wf_r2r_lines *lines, const method *how, wf_slot table,
                               wefft_op_place place, wf_request *request) {
    static const wefft_code *const codes[2][2] = {{&write_extension, &write_pairs},
                                                  {&read_extension, &read_pairs}};
    bool reads = place == WEFFT_AT_LOAD;
    bool by_pairs = how->twiddles.count > 0 && !(reads ? how->real_input : how->real_output);
    wf_op *op = NULL;
    WF_TRY(wf_add_op(request, codes[reads][by_pairs], NULL, place, &op));
    op->arrays[0] = reads ? lines->from : lines->to;
    op->axes = 1;
    op->aligned_pairs = true;
    for (int axis = 1; axis < lines->rank; axis++)
        op->strides[axis] = reads ? lines->axes[axis].in_stride : lines->axes[axis].out_stride;
    int64_t stride = reads ? lines->axes[0].in_stride : lines->axes[0].out_stride;
    if (by_pairs) {
        op->arrays[1] = table;
        set_pairs(op, &how->pairs, stride);
    } else {
        set_extension(op, &how->extension, stride);
    }
    return WEFFT_OK;
}

wefft_status wf_add_r2r_lines(wefft_device *device, const wf_r2r_lines *lines,
                              wf_request *request) {
    method how = method_for(lines->kind, lines->axes[0].length);
    wf_slot table = WF_INPUT;
    if (how.twiddles.count > 0)
        WF_TRY(bind_twiddles(device, &how.twiddles, lines->precision, request, &table));
    add_dft(lines, &how, request);
    WF_TRY(add_access(lines, &how, table, WEFFT_AT_LOAD, request));
    return add_access(lines, &how, table, WEFFT_AT_STORE, request);
}
