/* Does what FFTW's MPI library does: it gets a plan from the real library, whose path is its
 * argument, and runs that through the public names. It prints the version and two results. */
#include <dlfcn.h>
#include <fftw3.h>

int main(int argc, char **argv) {
    void *real = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!real)
        return 1;
    union {
        void *address;
        __typeof__(&fftw_plan_guru_r2r) call;
    } planner = {dlsym(real, "fftw_plan_guru_r2r")};
    double first[2] = {1, 2}, second[2] = {5, 3};
    fftw_plan plan = planner.call(1, &(fftw_iodim){2, 1, 1}, 0, NULL, first, first,
                                  &(fftw_r2r_kind){FFTW_DHT}, FFTW_ESTIMATE | FFTW_UNALIGNED);
    fftw_execute(plan);
    fftw_execute_r2r(plan, second, second);
    fftw_destroy_plan(plan);
    printf("%s %g %g\n", fftw_version, first[1], second[1]);
    return 0;
}
