/* ducc0 as a contender. It has no plans, only a cache of its own that the first run fills. */
#include <wefft/wefft.h>
extern "C" {
#include "peer.h"
}

#include <complex>
#include <ducc0/fft/fftnd_impl.h>
#include <exception>

namespace {

/* The batch is axis 0. */
struct array_description {
    ducc0::fmav_info::shape_t shape, half_shape, axes;
    ducc0::fmav_info::stride_t in_strides, out_strides;
};

array_description describe(const bench_problem &problem) {
    array_description array;
    for (int i = 0; i <= problem.rank; i++) {
        const bench_axis &axis = i == 0 ? problem.batch : problem.axes[i - 1];
        array.shape.push_back(size_t(axis.length));
        array.in_strides.push_back(axis.in_stride);
        array.out_strides.push_back(axis.out_stride);
        if (i > 0)
            array.axes.push_back(size_t(i));
    }
    array.half_shape = array.shape;
    array.half_shape.back() = array.shape.back() / 2 + 1;
    return array;
}

template <typename Real>
void transform(const bench_site &site, const bench_problem &problem,
               const array_description &array) {
    using Complex = std::complex<Real>;
    using ducc0::cfmav, ducc0::vfmav;
    void *in = site.in.handle;
    void *out = bench_output(&site, &problem);
    auto threads = size_t(site.threads);
    if (problem.wefft.kind == WEFFT_C2C)
        ducc0::c2c(cfmav<Complex>(static_cast<Complex *>(in), array.shape, array.in_strides),
                   vfmav<Complex>(static_cast<Complex *>(out), array.shape, array.out_strides),
                   array.axes, problem.forward, Real(1), threads);
    else if (problem.wefft.kind == WEFFT_R2C)
        ducc0::r2c(cfmav<Real>(static_cast<Real *>(in), array.shape, array.in_strides),
                   vfmav<Complex>(static_cast<Complex *>(out), array.half_shape, array.out_strides),
                   array.axes, true, Real(1), threads);
    else
        ducc0::c2r_mut(
            vfmav<Complex>(static_cast<Complex *>(in), array.half_shape, array.in_strides),
            vfmav<Real>(static_cast<Real *>(out), array.shape, array.out_strides), array.axes,
            false, Real(1), threads);
}

bool open_ducc(const bench_site *, message *report) {
    message_set(report, "ducc0 with %d-bit vectors", int(32 * ducc0::native_simd<float>::size()));
    return true;
}

bool make_plan(const bench_site *, const bench_problem *problem, bench_plan *plan, message *error) {
    if (bench_is_half(problem))
        return FAIL(error, "no half precision");
    if (problem->in_place && problem->wefft.kind != WEFFT_C2C)
        return FAIL(error, "no real transforms in place");
    plan->state = new array_description(describe(*problem));
    return true;
}

bool run(const bench_site *site, const bench_problem *problem, void *state, message *error) {
    const auto &array = *static_cast<array_description *>(state);
    try {
        if (problem->wefft.precision == WEFFT_F32)
            transform<float>(*site, *problem, array);
        else
            transform<double>(*site, *problem, array);
    } catch (const std::exception &failure) {
        return FAIL(error, "%s", failure.what());
    }
    return true;
}

void destroy(void *state) {
    delete static_cast<array_description *>(state);
}

} // namespace

const bench_peer wefft_bench_module = {"ducc",    false, false,   open_ducc,
                                       make_plan, run,   destroy, false};
