/* Compares Bluestein's tables with their definitions. */
#include "plan/interpreter.h"
#include "plan/tables.h"
#include "plan/testing.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef long double complex value;

static value entry_at(const void *entries, wefft_precision precision, int64_t i) {
    if (precision == WEFFT_F64)
        return ((const double complex *)entries)[i];
    return ((const float complex *)entries)[i];
}

/* Each entry is rounded once, but for `computing_error`, which is relative to the entries' RMS. */
static void check_table(const wf_table *table, long double computing_error) {
    value *exact = define_table(table);
    long double squares = 0;
    for (int64_t i = 0; i < table->length; i++)
        squares += powl(cabsl(exact[i]), 2);
    long double slack = computing_error * sqrtl(squares / (long double)table->length);

    for (wefft_precision precision = WEFFT_F32; precision <= WEFFT_F64; precision++) {
        long double roundoff = (precision == WEFFT_F64 ? DBL_EPSILON : FLT_EPSILON) / 2;
        size_t bytes = (size_t)(table->length * wf_element_bytes(WF_INTERLEAVED, precision));
        void *entries = memset(test_malloc(bytes), 0xFF, bytes);
        assert_int_equal(wf_fill_table(table, precision, entries), WEFFT_OK);
        for (int64_t i = 0; i < table->length; i++) {
            long double error = cabsl(entry_at(entries, precision, i) - exact[i]);
            if (!(error <= roundoff * cabsl(exact[i]) + slack))
                fail_msg("n = %lld: entry %lld is off by %Lg", (long long)table->n, (long long)i,
                         error);
        }
        test_free(entries);
    }
    test_free(exact);
}

static void chirps_are_rounded_once(void **state) {
    (void)state;
    const int64_t lengths[] = {2, 7, 22, 67, 134, 1009, 70001};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        wf_table table = {.length = 2 * lengths[i], .n = lengths[i], .outputs = lengths[i]};
        check_table(&table, 32 * LDBL_EPSILON);
        table.kind = WF_DOUBLED_CHIRP;
        table.outputs = table.n / 2 + 1;
        check_table(&table, 32 * LDBL_EPSILON);
    }
}

/* `pieces` ends with a 0. */
static void check_spectrum(int64_t n, int64_t outputs, const int64_t *pieces) {
    wf_table table = {.kind = WF_CHIRP_SPECTRUM, .length = 1, .n = n, .outputs = outputs};
    for (; *pieces; pieces++) {
        table.pieces[table.piece_count++] = *pieces;
        table.length *= *pieces;
    }
    /* The library's bound on one result of a DFT in double precision. */
    check_table(&table, 10 * 1.5L * DBL_EPSILON / 2 * sqrtl(log2l(table.length)));
}

static void spectra_lie_in_the_order_of_their_pieces(void **state) {
    (void)state;
    check_spectrum(7, 7, (const int64_t[]){12, 0});
    check_spectrum(7, 4, (const int64_t[]){2, 5, 0});
    check_spectrum(134, 68, (const int64_t[]){7, 5, 6, 0});
    check_spectrum(257, 257, (const int64_t[]){32, 16, 0});
    check_spectrum(1009, 1009, (const int64_t[]){4, 9, 5, 12, 0});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(chirps_are_rounded_once),
                                       cmocka_unit_test(spectra_lie_in_the_order_of_their_pieces)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
