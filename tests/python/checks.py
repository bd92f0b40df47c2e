"""Checks that hold for every kind of array. They need no pytest, so gpu_check.py runs them too."""

import contextlib
import itertools

import numpy as np
import references
import scipy.fft
import scipy.signal
import wefft
from references import assert_close, random

STALL_CYCLES = 600_000_000  # about a third of a second


@contextlib.contextmanager
def raises(error, text):
    try:
        yield
    except error as raised:
        message = str(raised)
    else:
        message = "nothing was raised"
    assert text in message, message


def compare(kind, name, x, *args, **kwargs):
    given = kind.put(x)
    result = getattr(wefft.fft, name)(given, *args, **kwargs, **kind.options)
    assert_close(kind.get(result), getattr(scipy.fft, name)(x, *args, **kwargs))
    assert np.array_equal(kind.get(given), x), f"{name} changed its input"


def check_fourier_transforms(kind):
    compare(kind, "fft", random((3, 20), np.complex64))
    compare(kind, "ifft2", random((6, 10), np.complex128), norm="ortho")
    compare(kind, "rfftn", random((4, 5, 6), np.float32), axes=(2, 0))
    compare(kind, "irfftn", random((4, 3, 5), np.complex128), s=(4, 9), axes=(0, 2))
    compare(kind, "hfft", random((5, 2), np.complex64), axis=0, norm="forward")
    compare(kind, "ihfft", random(17))


def check_conversions(kind):
    compare(kind, "fft", random((2, 7), np.float32), n=12)
    compare(kind, "rfft2", random((7, 5)), s=(4, 8))
    compare(kind, "irfft", random(9, np.complex64), n=6)
    compare(kind, "fft", random(8, np.int32))
    compare(kind, "rfft", random(8) > 0)
    compare(kind, "rfft", random((0, 8), np.float32))
    compare(kind, "fft", random((2, 0), np.float32), n=4)


def check_cosines_and_helpers(kind):
    compare(kind, "dct", random((3, 8), np.float32), norm="ortho")
    compare(kind, "idctn", random((4, 5)), 1, orthogonalize=True)
    compare(kind, "dst", random(6, np.complex128), 3, norm="ortho")
    compare(kind, "fht", random((2, 8)), 0.2, 0.5, 0.1, 0.25)
    x = random((3, 4))
    assert np.array_equal(kind.get(wefft.fft.fftshift(kind.put(x))), np.fft.fftshift(x))
    assert np.array_equal(kind.get(wefft.fft.ifftshift(kind.put(x), 0)), np.fft.ifftshift(x, 0))


def check_views(kind):
    x = random((6, 8), np.complex64)
    wanted = kind.views(x)
    for name, view in kind.views(kind.put(x)).items():
        result = wefft.fft.fft(view, **kind.options)
        assert_close(kind.get(result), scipy.fft.fft(wanted[name]))
    padded = wefft.fft.fft(kind.views(kind.put(x))["stepped"], 6, **kind.options)
    assert_close(kind.get(padded), scipy.fft.fft(wanted["stepped"], 6))


def check_outputs_and_plans(kind):
    x = random((6, 6), np.complex64)
    wanted, given, out = scipy.fft.fft(x), kind.put(x), kind.put(0 * x)
    plan = wefft.Plan(wefft.fft.fft, given, **kind.options)
    assert_close(kind.get(plan(given)), wanted)
    if not kind.is_mutable:
        with raises(TypeError, "immutable"):
            plan(given, out)
        assert_close(kind.get(wefft.fft.fft(given, overwrite_x=True)), wanted)
        assert np.array_equal(kind.get(given), x)
        return
    assert plan(given, out) is out
    assert_close(kind.get(out), wanted)
    plan(given, given)
    assert_close(kind.get(given), wanted)
    given = kind.put(x)
    plan(given, given.T)
    assert_close(kind.get(given), wanted.T)
    given = kind.put(x)
    wefft.fft.fftn(given.T, axes=(), out=given, **kind.options)
    assert np.array_equal(kind.get(given), x.T)


def check_convolution(kind):
    a, kernel = random((9, 12), np.float32), random((4, 3), np.float32)
    result = wefft.convolve(kind.put(a), kind.put(kernel), "same", **kind.options)
    assert_close(kind.get(result), scipy.signal.convolve(a, kernel, "same"))
    a, kernel = random((2, 10), np.complex128), [[1, 2, 3]]
    result = wefft.convolve(kind.put(a), kernel, "circular", **kind.options)
    assert_close(kind.get(result), references.circular_convolution(a, np.array(kernel)))


def check_pme(kind):
    grid, cell = random((5, 6, 9)), np.array([[2, 0, 0], [0.3, 2.2, 0], [0.5, -0.4, 2.5]])
    solve = wefft.pme.Solver(grid.shape, 5, np.float64, **kind.options)
    results = solve(kind.put(grid), kind.put(cell), 3.0, 138.9)
    for got, wanted in zip(results, references.pme(grid, cell, 3.0, 138.9, 5), strict=True):
        assert_close(kind.get(got), wanted, roundoffs=200)


def check_plane_waves(kind):
    shape = (6, 8, 9)
    index, _ = references.sphere(shape, 2)
    basis = wefft.planewave.Basis(shape, kind.put(index), **kind.options)
    c, v = random((2, index.size), complex), random(shape)
    grid = references.to_grid(shape, index, c)
    assert_close(kind.get(basis.to_grid(kind.put(c))), grid)
    wanted = references.to_coefficients(shape, index, v)
    assert_close(kind.get(basis.to_coefficients(kind.put(v))), wanted)
    wanted = references.to_coefficients(shape, index, v * grid)
    assert_close(kind.get(basis.apply_potential(kind.put(c), kind.put(v))), wanted)


def check_rz(kind):
    rz = wefft.rz.Transform(8, 6, 1.5, 2, **kind.options)
    fr, ft = random((2, 2, 3, 6, 8))
    wanted = references.rz_forward(references.modes_of(fr), 1.5)
    assert_close(kind.get(rz.forward(kind.put(fr))), wanted, roundoffs=1000)
    spectra = rz.forward_vector(kind.put(fr), kind.put(ft))
    wanted = references.rz_forward_vector(fr, ft, 1.5)
    for got, one in zip(spectra, wanted, strict=True):
        assert_close(kind.get(got), one, roundoffs=1000)
    fields = references.rz_backward_vector(*wanted, 1.5)
    for got, one in zip(rz.backward_vector(*spectra), fields, strict=True):
        assert_close(kind.get(got), one, roundoffs=1000)


EVERY_KIND = [
    check_fourier_transforms,
    check_conversions,
    check_cosines_and_helpers,
    check_views,
    check_outputs_and_plans,
    check_convolution,
    check_pme,
    check_plane_waves,
    check_rz,
]

# ---- PyTorch ----


def check_gradient(kind, name, shape, dtype, **kwargs):
    def function(x):
        return getattr(wefft.fft, name)(x, **kwargs)

    x = kind.put(random(shape, dtype)).requires_grad_()
    assert_close(kind.get(function(x)), getattr(scipy.fft, name)(kind.get(x), **kwargs))
    assert kind.torch.autograd.gradcheck(function, x, check_forward_ad=True)
    assert kind.torch.autograd.gradgradcheck(function, x)


def check_complex_gradients(kind):
    check_gradient(kind, "fft", (2, 5), complex, n=6, norm="ortho")
    check_gradient(kind, "ifftn", (3, 4), float, s=(2, 5))
    check_gradient(kind, "dct", 5, float)


def check_real_gradients(kind):
    check_gradient(kind, "rfft2", (3, 4), float)
    check_gradient(kind, "irfft", (2, 3), complex, n=7)
    check_gradient(kind, "hfftn", (3, 2), complex, axes=(1, 0), norm="forward")
    check_gradient(kind, "ihfft", 7, float, n=5)


# ---- Arrays on a GPU ----


def check_no_copy(kind):
    x = kind.put(random((256, 1024), np.complex64))
    out, size = wefft.fft.fft(x), 256 * 1024 * 8
    assert kind.bytes_allocated_by(lambda: wefft.fft.fft(x)) == size
    assert kind.bytes_allocated_by(lambda: wefft.fft.fft(x, out=out)) == 0
    assert kind.bytes_allocated_by(lambda: wefft.fft.fft(x[::2], out=out[1::2])) == 0
    assert_close(kind.get(out)[1::2], scipy.fft.fft(kind.get(x)[::2]))
    assert_close(kind.get(wefft.fft.fft(x, device="cuda")), scipy.fft.fft(kind.get(x)))
    with raises(ValueError, "stays there"):
        wefft.fft.fft(x, device="cpu")


def check_stream_order(kind):
    """Each call must follow a slow producer on its stream, and return without waiting for it."""
    data, taps, cell = random((16, 20, 24), np.float32), random((3, 3, 3), np.float32), np.eye(3)
    source, kernel, solve = kind.put(data), kind.put(taps), wefft.pme.Solver(data.shape)
    calls = [
        (wefft.fft.rfftn, scipy.fft.rfftn(data)),
        (lambda x: wefft.fft.fft(x.reshape(-1), 100_003), scipy.fft.fft(data.ravel(), 100_003)),
        (lambda x: wefft.convolve(x, kernel), scipy.signal.convolve(data, taps)),
        (lambda x: solve(x, cell, 9)[0], references.pme(data, cell, 9, 1, 4)[0].astype("f")),
    ]
    waited = []
    for (number, (call, wanted)), is_default in itertools.product(enumerate(calls), (False, True)):
        with kind.stream(is_default) as is_idle:
            x = kind.put(np.zeros_like(data))
            for cycles in (1, 1, STALL_CYCLES):  # compiling and allocating come first
                kind.get(x)  # this waits, so that each round can reuse the memory of the last
                kind.stall(cycles)
                x += source
                doubled = call(x) * 2
                x *= 0
            if is_idle():
                waited.append(f"call {number} on the {'default' if is_default else 'other'} stream")
        assert_close(kind.get(doubled), 2 * wanted, roundoffs=60)
    assert not waited, f"these waited: {waited}"


def check_gradients_on_a_stream(kind):
    """Autograd runs the backward pass on a thread of its own, but on the forward pass's stream."""
    data = random((40, 30))
    with kind.stream(is_default=False):
        check_gradient(kind, "rfft", 6, float)
        for factor, cycles in enumerate((1, STALL_CYCLES), start=1):
            x = kind.put(factor * data).requires_grad_()
            spectrum = wefft.fft.fft2(x, norm="ortho")
            kind.stall(cycles)
            spectrum.backward(2 * spectrum.detach())
    assert_close(kind.get(x.grad), 4 * data)


def check_torch_graph(kind):
    torch, data = kind.torch, random((30, 20, 18), np.complex64)
    x = kind.put(0 * data)
    plan, graph = wefft.Plan(wefft.fft.irfftn, x), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = plan(x)
    x.copy_(kind.put(data))
    graph.replay()
    assert_close(kind.get(result), scipy.fft.irfftn(data))


def check_jax_order(kind):
    """The input is still being computed at the call, and JAX reads the result at once."""
    jax, data = kind.jax, random((64, 1024), np.float32)
    ballast = kind.put(np.ones(1 << (14 if kind.device.platform == "cpu" else 25), np.float32))

    @jax.jit
    def slowly(x, ballast):
        return x + 0 * jax.lax.fori_loop(0, 500, lambda _, y: jax.numpy.sin(y), ballast).sum()

    for factor in (1, 2, 3):
        doubled = wefft.fft.rfft(slowly(kind.put(factor * data), ballast)) * 2
        assert_close(kind.get(doubled), 2 * scipy.fft.rfft(factor * data))
    with raises(TypeError, "jax.jit"):
        jax.jit(wefft.fft.fft)(kind.put(data))


def check_jax_no_copy(kind):
    """The plan is given the arrays' own addresses."""
    x, execute, places = kind.put(random((8, 64), np.complex64)), wefft._core.execute, []
    wefft._core.execute = lambda *args: (places.extend(args[1:3]), execute(*args))[1]
    try:
        result = wefft.fft.fft(x)
    finally:
        wefft._core.execute = execute
    assert places == [(array.unsafe_buffer_pointer(), 0) for array in (x, result)]
