/* The limits of docs/limits.md, under a cap on memory. A request past one, or too large for the
 * cap, must be refused with the limit's name before it has cost any memory to speak of. */
#include "api/check.h"
#include "problem_text.h"
#include "transform/npy.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <wefft/convolution.h>
#include <wefft/op.h>
#include <wefft/planewave.h>
#include <wefft/pme.h>
#include <wefft/rz.h>

#define TWO_TO(power) (INT64_C(1) << (power))

enum { CAP_BYTES = 1 << 30, MOST_GROWTH_KIB = 48 << 10 };

static wefft_plan *plan;
static long peak_kib;

static long read_peak_kib(void) {
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss;
}

static int nothing_large_was_touched(void **state) {
    (void)state;
    assert_in_range(read_peak_kib() - peak_kib, 0, MOST_GROWTH_KIB);
    return 0;
}

/* Each of these returns the status, and keeps nothing. */
static wefft_status kept_nothing(wefft_status status) {
    assert_true((status == WEFFT_OK) == (plan != NULL));
    wefft_plan_destroy(plan);
    plan = NULL;
    return status;
}

static wefft_status try_word(wefft_device *device, const char *word) {
    wefft_problem problem;
    message error;
    assert_true(problem_parse(word, &problem, &error));
    return kept_nothing(wefft_plan_create(device, &problem, &plan));
}

#define assert_unsupported(call, words) assert_fails(call, WEFFT_ERROR_UNSUPPORTED, words)
#define assert_too_large(call, purpose)                                                            \
    assert_fails(call, WEFFT_ERROR_OUT_OF_MEMORY, "needed for " purpose ", and ulimit -v allows")

static void transforms(void **state) {
    (void)state;
    assert_ok(try_word(NULL, "c2c:f32:2x2x2x2x2x2x2x2x2x2x2x2x2x2x2x2,axes=0+1+2+3+4+5+6+7"));
    assert_invalid(kept_nothing(wefft_plan_create(
                       NULL, &(wefft_problem){WEFFT_PROBLEM_INIT, .rank = 17}, &plan)),
                   "from 1 to 16");
    assert_unsupported(try_word(NULL, "c2c:f32:2x2x2x2x2x2x2x2x2"), "the most is 8");
    assert_ok(try_word(NULL, "c2c:f32:16,batch=17592186044416"));
    assert_invalid(try_word(NULL, "c2c:f32:16,batch=17592186044417"), "at most 2^48");
    assert_invalid(try_word(NULL, "c2c:f32:281474976710657"), "at most 2^48");
    assert_invalid(try_word(NULL, "c2c:f32:2,istrides=281474976710656"), "at most 2^48");
    assert_unsupported(try_word(NULL, "dct2:f32:1073741823"), "has 1073741822 points");
}

static void huge_transforms(void **state) {
    (void)state;
    assert_too_large(try_word(NULL, "c2c:f32:140737488355213"), "the plan's tables");
    assert_too_large(try_word(NULL, "c2r:f64:2147483647"), "the plan's tables");
    /* Each of its allocations alone is within the cap. */
    assert_too_large(try_word(NULL, "c2c:f32:12000017"), "the plan's tables");
    assert_too_large(try_word(NULL, "c2c:f32:281474976710656,inplace"), "the plan's workspace");
    assert_too_large(try_word(NULL, "dct4:f32:200000000"), "the table of a DCT or DST");
    assert_ok(try_word(NULL, "c2c:f32:4294967296,caller-workspace"));
}

static wefft_status try_ops(int count, const wefft_code *code, int64_t length) {
    wefft_op ops[WEFFT_MAX_OPS + 1];
    for (int i = 0; i < count; i++)
        ops[i] = (wefft_op){WEFFT_OP_INIT, .code = code};
    wefft_problem problem = {WEFFT_PROBLEM_INIT, .rank = 1,  .batch_axes = 1,
                             .shape = {length},  .ops = ops, .op_count = count};
    return kept_nothing(wefft_plan_create(NULL, &problem, &plan));
}

WEFFT_DEFINE_CODE(ramp, 0, 0, 0, re += (real)index[0];)

static void ops(void **state) {
    (void)state;
    assert_ok(try_ops(WEFFT_MAX_OPS, &ramp, INT32_MAX));
    assert_unsupported(try_ops(WEFFT_MAX_OPS + 1, &ramp, 4), "the most is 8");
    assert_unsupported(try_ops(1, &ramp, TWO_TO(31)), "2^31 - 1");
    wefft_code greedy[] = {ramp, ramp, ramp};
    greedy[0].arrays = 7;
    greedy[1].parameters = 17;
    greedy[2].sums = 9;
    assert_unsupported(try_ops(2, &greedy[0], 4), "14 arrays, and the most is 12");
    assert_unsupported(try_ops(2, &greedy[1], 4), "34 parameters, and the most is 32");
    assert_unsupported(try_ops(2, &greedy[2], 4), "18 sums, and the most is 16");
}

static wefft_status try_convolution(wefft_convolution_mode mode, int64_t length) {
    wefft_convolution_problem problem = {
        WEFFT_CONVOLUTION_PROBLEM_INIT, .mode = mode,       .rank = 1, .shape = {length},
        .kernel = (float[]){1, 2, 1},   .kernel_shape = {3}};
    return kept_nothing(wefft_convolution_plan_create(NULL, &problem, &plan));
}

static void convolutions(void **state) {
    (void)state;
    assert_invalid(try_convolution(WEFFT_CONVOLUTION_FULL, TWO_TO(48)), "at most 2^48");
    assert_too_large(try_convolution(WEFFT_CONVOLUTION_SAME, TWO_TO(40)), "the kernel's spectrum");
    assert_too_large(try_convolution(WEFFT_CONVOLUTION_CIRCULAR, 30000001), "the plan's tables");
}

static wefft_status try_pme(int64_t a, int64_t b, int64_t c) {
    wefft_pme_problem problem = {WEFFT_PME_PROBLEM_INIT, .shape = {a, b, c}};
    return kept_nothing(wefft_pme_plan_create(NULL, &problem, &plan));
}

static void pme(void **state) {
    (void)state;
    assert_invalid(try_pme(TWO_TO(24) + 1, 4, 4), "from 1 to 16777216");
    assert_invalid(try_pme(TWO_TO(24), TWO_TO(24), 2), "at most 2^48");
    assert_too_large(try_pme(TWO_TO(16), TWO_TO(16), TWO_TO(16)), "the plan's workspace");
}

static wefft_status try_waves(int64_t side, int64_t count, int64_t batch) {
    wefft_planewave_map map = {WEFFT_PLANEWAVE_MAP_INIT, .shape = {side, side, side},
                               .count = count, .index = (int32_t[]){0}};
    wefft_planewave_problem problem = {WEFFT_PLANEWAVE_PROBLEM_INIT, .batch = batch};
    wefft_planewave_basis *basis = NULL;
    wefft_status status = wefft_planewave_basis_create(NULL, &map, &basis);
    if (status == WEFFT_OK)
        status = kept_nothing(wefft_planewave_plan_create(basis, &problem, &plan));
    wefft_planewave_basis_destroy(basis);
    return status;
}

static void plane_waves(void **state) {
    (void)state;
    assert_invalid(try_waves(1291, 1, 1), "under 2^31 points");
    assert_invalid(try_waves(8, TWO_TO(31), 1), "2^31-1");
    assert_invalid(try_waves(8, 1, TWO_TO(31)), "2^31-1");
    assert_invalid(try_waves(64, 1, INT32_MAX), "at most 2^48");
    assert_too_large(try_waves(1280, 1, 1), "the plan's workspace");
}

static wefft_status try_rz(int64_t nr, int64_t nz, int modes, int field_count) {
    wefft_rz_grid grid = {WEFFT_RZ_GRID_INIT, .nr = nr, .nz = nz, .modes = modes, .radius = 1};
    wefft_rz_problem problem = {WEFFT_RZ_PROBLEM_INIT, .field_count = field_count,
                                .fields = &(wefft_rz_field){.cell_centred = true}};
    wefft_rz_basis *basis = NULL;
    wefft_status status = wefft_rz_basis_create(NULL, &grid, &basis);
    if (status == WEFFT_OK)
        status = kept_nothing(wefft_rz_plan_create(basis, &problem, &plan));
    wefft_rz_basis_destroy(basis);
    return status;
}

static void cylinders(void **state) {
    (void)state;
    assert_unsupported(try_rz(1000000, 4, 1, 1), "from 1 to 16384");
    assert_unsupported(try_rz(4, TWO_TO(30) + 1, 1, 1), "from 1 to 1073741824");
    assert_unsupported(try_rz(4, 4, 257, 1), "from 1 to 256");
    assert_invalid(try_rz(4, 4, 1, (1 << 20) + 1), "from 1 to 1048576");
    assert_too_large(try_rz(4500, 4, 1, 1), "the Hankel matrices");
    assert_too_large(try_rz(4, 100000000, 1, 1), "the fields' tables");
}

/* Reads a file of version 2 that ends with its header. `claimed` is that header's length, or 0. */
static void assert_file_refused(const char *shape, uint32_t claimed, const char *words) {
    char header[512];
    int length = snprintf(header, sizeof header,
                          "{'descr': '<f8', 'fortran_order': False, 'shape': (%s)}\n", shape);
    uint32_t bytes = claimed ? claimed : (uint32_t)length;
    FILE *file = tmpfile();
    assert_non_null(file);
    fprintf(file, "\223NUMPY%c%c%c%c%c%c%s", 2, 0, bytes & 0xFF, bytes >> 8 & 0xFF,
            bytes >> 16 & 0xFF, bytes >> 24, header);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    npy_array array;
    message error;
    assert_false(npy_read(file, &array, &error));
    assert_null(array.data);
    if (!strstr(error.text, words))
        fail_msg("expected \"%s\", but got \"%s\"", words, error.text);
    fclose(file);
}

static void files(void **state) {
    (void)state;
    assert_file_refused("125000000000,", 0, "describes 1000000000000 bytes");
    assert_file_refused("4,", 65535, "ends inside its header");
    assert_file_refused("4,", 65536, "the limit is 65535");
    assert_file_refused("4,", UINT32_MAX, "the limit is 65535");
    char ones[2 * (NPY_MAX_RANK + 1) + 1] = "";
    for (size_t i = 0; i < sizeof ones - 1; i++)
        ones[i] = i % 2 ? ',' : '1';
    assert_file_refused(ones, 0, "more than 64 axes");
    assert_file_refused(ones + 2, 0, "describes 8 bytes");
}

/* A convolution plans its kernel's transform within its own planning, and so goes deepest. */
static void *plan_a_convolution(void *status) {
    static const float taps[] = {1, 2, 3, 4};
    wefft_convolution_problem problem = {WEFFT_CONVOLUTION_PROBLEM_INIT, .rank = 2,
                                         .shape = {50, 60}, .kernel = taps, .kernel_shape = {2, 2}};
    *(wefft_status *)status = wefft_convolution_plan_create(NULL, &problem, &plan);
    return NULL;
}

static void the_stack(void **state) {
    (void)state;
    wefft_status status = WEFFT_ERROR_INVALID;
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, 512 << 10), 0);
    assert_int_equal(pthread_attr_setguardsize(&attributes, 1 << 20), 0); /* no frame leaps it */
    assert_int_equal(pthread_create(&thread, &attributes, plan_a_convolution, &status), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    assert_ok(kept_nothing(status));
}

#define TEST(name) cmocka_unit_test_teardown(name, nothing_large_was_touched)

int main(void) {
    /* A sanitizer reserves terabytes of addresses before main. */
    int file = open("/dev/zero", O_RDONLY);
    struct rlimit uncapped, cap = {CAP_BYTES, RLIM_INFINITY};
    (void)getrlimit(RLIMIT_AS, &uncapped);
    cap.rlim_max = uncapped.rlim_max;
    if (setrlimit(RLIMIT_AS, &cap) != 0 ||
        mmap(NULL, 1, PROT_READ, MAP_PRIVATE, file, 0) == MAP_FAILED) {
        (void)setrlimit(RLIMIT_AS, &uncapped);
        puts("skipped: this build cannot run in 1 GiB of address space");
        return 77;
    }
    peak_kib = read_peak_kib();
    const struct CMUnitTest tests[] = {
        TEST(transforms),  TEST(huge_transforms), TEST(ops),   TEST(convolutions), TEST(pme),
        TEST(plane_waves), TEST(cylinders),       TEST(files), TEST(the_stack)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
