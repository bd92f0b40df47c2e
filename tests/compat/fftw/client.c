/* A program linked against the real FFTW. It prints the version and a bin of a known transform. */
#include <fftw3.h>

int main(void) {
    double signal[4] = {1, 2, 3, 4};
    fftw_complex spectrum[3];
    if (!fftw_init_threads())
        return 1;
    fftw_plan plan = fftw_plan_dft_r2c_1d(4, signal, spectrum, FFTW_ESTIMATE);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    printf("%s %g%+gi\n", fftw_version, spectrum[1][0], spectrum[1][1]);
    return 0;
}
