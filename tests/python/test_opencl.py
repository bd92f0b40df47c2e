"""PyOpenCL's arrays, and NumPy's with device="opencl"."""

import multiprocessing

import checks
import frameworks
import numpy as np
import pytest
import scipy.fft
import wefft
from references import assert_close, random


@pytest.fixture(scope="module")
def on_pyopencl():
    cl = pytest.importorskip("pyopencl", reason="PyOpenCL is not installed")
    try:
        return frameworks.PyOpenCL()
    except cl.Error as error:
        pytest.skip(f"PyOpenCL finds no device: {error}")


@pytest.fixture(scope="module")
def on_staged():
    try:
        wefft.fft.fft(np.ones((0, 1)), device="opencl")
    except RuntimeError as error:
        pytest.skip(str(error))
    return frameworks.NumPy("opencl")


@pytest.mark.parametrize("check", checks.EVERY_KIND)
@pytest.mark.parametrize("kind", ["on_staged", "on_pyopencl"])
def test_every_kind(request, kind, check):
    check(request.getfixturevalue(kind))


def test_events_order_two_queues(on_pyopencl):
    cl, data = on_pyopencl.cl, random((3, 20), np.complex64)
    source, x = on_pyopencl.put(data), on_pyopencl.put(0 * data)
    other_queue = cl.CommandQueue(x.context)
    x.add_event(cl.enqueue_copy(other_queue, x.data, source.data))
    result = wefft.fft.fft(x)
    assert result.events
    assert_close(result.get(other_queue), scipy.fft.fft(data))


def test_refusals(on_pyopencl):
    x = on_pyopencl.put(random(8, np.complex64))
    with pytest.raises(ValueError, match="stays there"):
        wefft.fft.fft(x, device="cpu")
    with pytest.raises(ValueError, match="no queue"):
        wefft.fft.fft(x.with_queue(None))
    with pytest.raises(TypeError, match="float16"):
        wefft.fft.fft(on_pyopencl.put(np.ones(4, np.float16)))
    with pytest.raises(ValueError, match="one device"):
        wefft.convolve(x, frameworks.PyOpenCL().put(random(3)))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_is_refused_the_device(on_staged):
    wefft.fft.fft([1, 0], device="opencl")

    def child():
        with pytest.raises(RuntimeError, match="after a fork"):
            wefft.fft.fft([1, 0], device="opencl")
        assert list(wefft.fft.fft([1, 0], device="cpu")) == [1, 1]

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join(60)
    process.kill()
    assert process.exitcode == 0


def test_strided_integers_and_a_host_operand(on_pyopencl):
    x = random((4, 6), np.int16)
    result = wefft.fft.rfft(on_pyopencl.put(x)[::-2, 1:], device="opencl")
    assert_close(on_pyopencl.get(result), scipy.fft.rfft(x[::-2, 1:]))
    result = wefft.convolve([1, 2, 3], on_pyopencl.put(np.float64([1, -1])))
    assert_close(on_pyopencl.get(result), np.float64([1, 1, 1, -3]))
