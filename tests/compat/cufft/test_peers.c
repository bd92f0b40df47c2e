/* The benchmark keeps the real cuFFT and the drop-in apart, though their names are equal. */
#include "api/check.h"
#include "peers/peers.h"

static void each_peer_gets_its_own_library(void **state) {
    (void)state;
    message report;
    bool has_cufft = bench_cufft_peer.open(NULL, &report);
    assert_true(bench_cufft_dropin_peer.open(NULL, &report));
    assert_non_null(strstr(report.text, wefft_version()));
    /* Without the real library, its name now leads to the drop-in, which must be refused. */
    assert_int_equal(bench_cufft_peer.open(NULL, &report), has_cufft);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_peer_gets_its_own_library)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
