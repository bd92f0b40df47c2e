"""The ways in which FFT libraries break, as they would show from Python."""

import ctypes.util
import mmap
import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import checks
import frameworks
import numpy as np
import pytest
import scipy.fft
import wefft
from references import assert_close, random
from wefft import _cache, fft


def exact(name, x, *args, **kwargs):
    """SciPy's result in long double."""
    return getattr(scipy.fft, name)(x.astype(np.promote_types(x.dtype, "g")), *args, **kwargs)


@pytest.mark.parametrize("check", checks.EVERY_KIND)
def test_every_kind(check):
    check(frameworks.NumPy())


def test_every_short_length():
    for n in [*range(1, 130), 3146, 3718, 4394]:
        x = random(n, complex, n)
        assert_close(fft.fft(x), exact("fft", x), complex, 12)
        assert_close(fft.rfft(x.real), exact("rfft", x.real), complex, 12)
        assert_close(fft.irfft(x, n), exact("irfft", x, n), float, 12)


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft", "dct", "idst"])
def test_cropping_and_padding(name):
    for length in range(1, 13):
        x = random(length, float if name in ("rfft", "ihfft") else complex)
        for n in range(1, 13):
            assert_close(getattr(fft, name)(x, n=n), getattr(scipy.fft, name)(x, n=n))


def test_known_values():
    assert_close(fft.rfft(range(8), 4), np.array([6, -2 + 2j, -2]))
    rows = np.array([[2, 7], [3, -21], [-1, 11], [4, 1]], float).T
    assert_close(fft.rfft(rows), np.array([[8, 3 + 1j, -6], [-2, -4 + 22j, 38]]))


def test_c2r_of_data_that_is_not_hermitian():
    assert_close(fft.irfft([1 + 100j], 8192, norm="forward"), np.ones(8192))
    a, b = (np.sqrt(2) + 1) / 2, (np.sqrt(2) - 1) / 2
    assert_close(fft.irfft(1j * np.arange(5)), np.array([0, -a, 0.5, -b, 0, b, -0.5, a]))


def test_alignment():
    x = random((2, 35, 35, 35))[1]
    assert_close(fft.rfftn(x), scipy.fft.rfftn(x))
    for offset in range(4):
        x = random(131, np.float32)[offset : offset + 128].view(np.complex64)
        assert_close(fft.fft(x), scipy.fft.fft(x))


@pytest.mark.parametrize("axis", range(3))
def test_a_unit_axis_with_a_junk_stride(axis):
    x = np.expand_dims(random((3, 11)), axis)
    strides = [12345 if n == 1 else step for n, step in zip(x.shape, x.strides, strict=True)]
    x = np.lib.stride_tricks.as_strided(x, strides=strides)
    for name in ("fftn", "rfftn", "irfftn", "dctn"):
        assert_close(getattr(fft, name)(x), getattr(scipy.fft, name)(x.copy()))


def test_one_value_broadcast():
    x = np.broadcast_to(np.complex128(2), (64, 64))
    assert_close(fft.fft2(x), scipy.fft.fft2(x))
    assert_close(wefft.convolve(x, [[1, 1]], "valid"), np.full((64, 63), 4 + 0j))


@pytest.mark.parametrize("name", ["fftn", "rfftn", "irfftn", "dctn"])
def test_a_broadcast_array_cropped_to_one_value(name):
    x = np.broadcast_to(random((3, 1), complex if name == "irfftn" else float), (3, 8))
    assert_close(getattr(fft, name)(x, s=(1, 8)), getattr(scipy.fft, name)(x, s=(1, 8)))


@pytest.mark.parametrize("name", ["fftn", "rfftn", "irfftn", "hfftn", "dctn"])
@pytest.mark.parametrize("steps", [(0, 1), (1, 1), (100, 1), (1, 0)])
@pytest.mark.parametrize("shape", [(6, 9), (700, 513)])
def test_overwriting_an_input_that_overlaps_itself(name, steps, shape):
    memory = random(100 * sum(shape), float if name == "rfftn" else complex)
    x = np.lib.stride_tricks.as_strided(memory, shape, np.multiply(steps, memory.itemsize))
    wanted = getattr(scipy.fft, name)(x)
    assert_close(getattr(fft, name)(x, overwrite_x=True), wanted)


@pytest.mark.parametrize("name", ["fftn", "irfftn", "hfftn", "dctn", "idctn"])
@pytest.mark.parametrize("overwrite_x", [False, True])
def test_input_on_read_only_pages(tmp_path, name, overwrite_x):
    x = random((20, 18, 11), complex)
    x.tofile(tmp_path / "x")
    with open(tmp_path / "x") as file:
        pages = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    frozen = np.frombuffer(pages, complex).reshape(x.shape)
    got = getattr(fft, name)(frozen, norm="ortho", overwrite_x=overwrite_x)
    assert_close(got, getattr(scipy.fft, name)(x, norm="ortho"))


@pytest.mark.parametrize("poison", [np.nan, 1e30])
@pytest.mark.parametrize("n", [15, 64, 101])
def test_batch_items_do_not_mix(poison, n):
    functions = [fft.fft, fft.rfft, fft.irfft, fft.dct, lambda x: wefft.convolve(x, [[1, 2, 3]])]
    for function in functions:
        x = random((5, n), np.float32)
        clean = function(x)
        x[2, 1] = poison
        assert np.array_equal(np.delete(function(x), 2, 0), np.delete(clean, 2, 0))


@pytest.mark.parametrize("batch", [65535, 65537])
def test_wide_batches(batch):
    x = random((batch, 4), np.complex64)
    assert_close(fft.fft(x), scipy.fft.fft(x))


def test_halves_do_not_overflow():
    assert np.isfinite(fft.rfftn(np.ones((64, 64, 64), np.float16))).all()


@pytest.mark.parametrize("name", ["fft", "dct"])
@pytest.mark.parametrize(
    "view", [lambda x: x, np.transpose, np.flipud, np.fliplr, lambda x: x.base[1:9]]
)
def test_out_that_overlaps_the_input(name, view):
    x = random((9, 8), complex).copy()[:8]
    wanted = getattr(scipy.fft, name)(x, norm="ortho")
    assert_close(getattr(fft, name)(x, norm="ortho", out=view(x)), wanted)


def test_real_transforms_within_one_buffer():
    spectrum = random((512, 256), complex)
    reals, wanted = spectrum.view(float)[:, :510], scipy.fft.irfft2(spectrum)
    assert_close(fft.irfft2(spectrum, out=reals), wanted)
    assert_close(fft.rfft2(reals, out=spectrum), scipy.fft.rfft2(wanted))


def test_a_masked_out_is_scaled_throughout():
    x, out = random(4), np.ma.array(np.zeros(4), mask=[1, 0, 0, 0])
    fft.dct(x, orthogonalize=np.array(True), out=out)
    assert_close(out.data, scipy.fft.dct(x, orthogonalize=True))


def test_gaps_in_out_are_kept():
    x, memory = random((4, 6), complex), np.full((8, 13), np.nan, complex)
    assert_close(fft.fft2(x, out=memory[::2, 1::2]), scipy.fft.fft2(x))
    assert np.isnan(memory).sum() == memory.size - x.size


@pytest.mark.parametrize(
    ("out", "error", "text"),
    [
        (np.zeros((2, 3), complex), ValueError, "shape"),
        (np.zeros((2, 4), np.complex64), TypeError, "complex64"),
        (np.zeros((2, 4), np.dtype(complex).newbyteorder()), TypeError, "c16"),
        ([[0] * 4] * 2, TypeError, "array"),
        (np.broadcast_to(0j, (2, 4)), ValueError, "read-only"),
        (np.ndarray((2, 4), complex, bytearray(16), strides=(0, 0)), ValueError, "overlap"),
        (np.ndarray((2, 4), complex, bytearray(80), strides=(16, 16)), ValueError, "overlap"),
    ],
)
def test_bad_out_is_refused_and_untouched(out, error, text):
    with pytest.raises(error, match=text):
        fft.fft(np.ones((2, 4)), out=out)
    assert not np.any(out)


def test_devices():
    x = random(8)
    assert np.array_equal(fft.fft(x, device="cpu:0"), fft.fft(x))
    assert_close(fft.fft(x, device="auto"), scipy.fft.fft(x))
    for name, error in [("gpu", ValueError), ("cuda:99", RuntimeError), (0, TypeError)]:
        with pytest.raises(error, match=str(name).partition(":")[0] + "|CUDA") as raised:
            fft.fft(x, device=name)
        assert pickle.loads(pickle.dumps(raised.value)).args == raised.value.args


def test_workers_change_no_bit():
    x = random((60, 70, 80))
    alone = fft.rfftn(x)
    assert np.array_equal(fft.rfftn(x, workers=-1), alone)
    with scipy.fft.set_workers(3):
        assert fft.get_workers() == 3
        assert np.array_equal(fft.rfftn(x), alone)
        with fft.set_workers(2), ThreadPoolExecutor(1) as other:
            assert (fft.get_workers(), other.submit(fft.get_workers).result()) == (2, 1)
    assert fft.get_workers() == 1


def test_threads_share_a_cache_that_overflows():
    def work(seed):
        for n in np.random.default_rng(seed).permutation(200) + 2:
            x = random((3, n), complex, seed)
            assert_close(fft.irfft2(x), scipy.fft.irfft2(x))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))
    assert len(_cache.shared_plans._entries) == 128


def test_the_cache_is_bounded_in_bytes_and_keeps_what_is_used():
    cache, made = _cache.PlanCache(most_plans=100, most_bytes=60), []

    def make(name):
        made.append(name)
        return _cache.Planned(None, 0, held_bytes=10)

    for name in "abcdefagab":
        cache.get(make, name)
    assert "".join(made) == "abcdefgb"


def test_the_gil_is_released():
    x, ticks, running = random(1 << 20, complex), [], True
    plan = wefft.Plan(fft.fft, x)

    def tick():
        while running:
            ticks.append(time.sleep(0.0005))

    interval, ticker = sys.getswitchinterval(), threading.Thread(target=tick)
    sys.setswitchinterval(1000)  # now only a call that lets go gives the other thread a turn
    ticker.start()
    before = len(ticks)
    for _ in range(20):
        plan(x)
    after, running = len(ticks), False
    sys.setswitchinterval(interval)
    ticker.join()
    assert after > before


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_fork_while_threads_transform():
    x, running = random((64, 64, 33), complex), True
    wanted = fft.irfftn(x, workers=2)

    def keep_busy():
        while running:
            fft.irfftn(x, workers=2)

    def child():
        sys.exit(not np.array_equal(fft.irfftn(x, workers=2), wanted))

    with ThreadPoolExecutor(1) as pool:
        busy = pool.submit(keep_busy)
        children = [multiprocessing.get_context("fork").Process(target=child) for _ in range(8)]
        for process in children:
            process.start()
        running = False
        busy.result()
    for process in children:
        process.join(120)
        process.kill()
    assert [process.exitcode for process in children] == [0] * 8


def run_python(program):
    subprocess.run([sys.executable, "-B", "-c", program], check=True)


def test_fork_while_a_threaded_blas_multiplies():
    if not ctypes.util.find_library("openblas") or os.cpu_count() < 2:
        pytest.skip("it needs OpenBLAS and two cores")
    run_python("""
import faulthandler, os, threading, numpy, wefft
faulthandler.dump_traceback_later(120, exit=True)
os.environ.update(WEFFT_PRODUCTS="blas", OPENBLAS_NUM_THREADS="2")
rz, field = wefft.rz.Transform(128, 64, 1.0, 2), numpy.ones((4, 3, 64, 128))
started, stopped, results = threading.Event(), threading.Event(), set()
def keep_busy():
    with wefft.fft.set_workers(2):
        while not stopped.is_set():
            results.add(rz.forward(field).tobytes())
            started.set()
busy = threading.Thread(target=keep_busy)
busy.start()
started.wait()
for _ in range(30):
    os.waitpid(os.fork() or os._exit(0), 0)
stopped.set()
busy.join()
assert len(results) == 1
""")


def test_nothing_else_is_imported_or_started():
    run_python("""
import re, sys, wefft
wefft.fft.dct([1, 2]), wefft.convolve([1], [2]), wefft.pme.Solver((4, 4, 4))
assert not {"scipy", "torch", "cupy", "jax", "pyopencl"} & set(sys.modules)
assert not re.search("libcuda|libnvrtc|libamdhip|libOpenCL", open("/proc/self/maps").read())
""")


def test_many_plans_take_flat_memory():
    run_python("""
import resource, numpy, wefft
def peak_after(start, stop):
    for n in range(start, stop):
        wefft.fft.fft(numpy.ones((n // 100 + 1, n % 100 + 1), complex))
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
growth = -peak_after(0, 3000) + peak_after(0, 10000)
assert growth < 8000, f"{growth} KB"
""")


def test_plans():
    x = random((6, 10), np.float32)
    plan = wefft.Plan(fft.dctn, x, 3, axes=1, norm="ortho", overwrite_x=True)
    wanted = scipy.fft.dct(x, 3, norm="ortho")
    assert np.array_equal(x, random((6, 10), np.float32))
    for one in (plan, pickle.loads(pickle.dumps(plan))):
        assert_close(one(x.copy()), wanted)
        assert_close(one(np.asfortranarray(x), out=np.full_like(x, np.nan)), wanted)
    with pytest.raises(ValueError, match="shape"):
        plan(x[1:])
    with pytest.raises(TypeError, match="float64"):
        plan(x.astype(float))
    with pytest.raises(TypeError, match="not one of"):
        wefft.Plan(np.fft.fft, x)
    assert pickle.loads(pickle.dumps(fft.rfft2)) is fft.rfft2


@pytest.mark.parametrize("name", ["fft2", "irfftn", "dctn"])
def test_the_back_end_gives_the_same_bits_in_any_order(name):
    x, function = random((40, 9, 30), np.complex64), getattr(scipy.fft, name)
    with scipy.fft.set_backend(wefft.scipy_backend, only=True):
        assert np.array_equal(function(np.asfortranarray(x)), function(x))


def test_the_back_end_declines_only_what_it_must():
    declined = [(np.ones(4, "g"), {}), (np.ones(4, "G"), {}), (np.ones(4, "O"), {})]
    with scipy.fft.set_backend(wefft.scipy_backend, only=True):
        assert_close(scipy.fft.fft(x=[1, 2], plan=None), np.array([3, -1], complex))
        assert scipy.fft.ifht([1.0, 2.0], dln=0.1, mu=0).shape == (2,)
        for x, kwargs in [*declined, (np.ones(4), {"plan": 1})]:
            with pytest.raises(NotImplementedError, match="No selected backends"):
                scipy.fft.fft(x, **kwargs)
    with scipy.fft.set_backend(wefft.scipy_backend):
        assert scipy.fft.fft(np.ones(4, "g")).dtype == np.clongdouble
    with pytest.raises(TypeError, match="precision"):
        fft.fft(np.ones(4, "g"))
