"""The kinds of array, as the checks see them. Each class imports its framework when it is made."""

import contextlib

import numpy as np


class NumPy:
    """With a device's name, the data goes there and back within each call."""

    is_mutable = True

    def __init__(self, device=None):
        self.options = {"device": device}

    def put(self, x):
        return np.array(x)

    def get(self, x):
        assert isinstance(x, np.ndarray | np.generic), type(x)
        return x

    def views(self, x):
        """Of a 2-D array, by name. Each also applies to NumPy's."""
        return {"transposed": x.T, "stepped": x[1:, ::2], "reversed": x[::-1, ::-1]}


class CuPy(NumPy):
    def __init__(self):
        import cupy

        self.cupy, self.options = cupy, {}
        self.sleep = cupy.RawKernel(
            'extern "C" __global__ void spin(long long cycles) {'
            "  long long start = clock64(); while (clock64() - start < cycles) {} }",
            "spin",
        )

    def put(self, x):
        return self.cupy.asarray(x)

    def get(self, x):
        assert isinstance(x, self.cupy.ndarray), type(x)
        return x.get()

    @contextlib.contextmanager
    def stream(self, is_default):
        """Makes a stream current. Gives a function that says whether it is idle."""
        cuda = self.cupy.cuda
        cuda.Device().synchronize()
        with cuda.Stream.null if is_default else cuda.Stream(non_blocking=True) as stream:
            yield lambda: stream.done
            stream.synchronize()

    def stall(self, cycles):
        self.sleep((1,), (1,), (np.int64(cycles),))

    def bytes_allocated_by(self, function):
        pool = self.cupy.cuda.MemoryPool()
        with self.cupy.cuda.using_allocator(pool.malloc):
            function()
        return pool.total_bytes()


class Torch(NumPy):
    def __init__(self, place):
        import torch

        self.torch, self.place, self.options = torch, place, {}

    def put(self, x):
        return self.torch.tensor(x, device=self.place)

    def get(self, x):
        assert isinstance(x, self.torch.Tensor), type(x)
        assert x.device.type == self.place
        return x.numpy(force=True)

    def views(self, x):
        views = {"transposed": x.T, "stepped": x[1:, ::2], "conjugated": x.conj()}
        return {**views, "negated": x.conj().imag}

    @contextlib.contextmanager
    def stream(self, is_default):
        self.torch.cuda.synchronize()
        stream = self.torch.cuda.default_stream() if is_default else self.torch.cuda.Stream()
        with self.torch.cuda.stream(stream):
            yield stream.query
            stream.synchronize()

    def stall(self, cycles):
        self.torch.cuda._sleep(cycles)

    def bytes_allocated_by(self, function):
        self.torch.cuda.reset_peak_memory_stats()
        before = self.torch.cuda.memory_allocated()
        function()
        return self.torch.cuda.max_memory_allocated() - before


class Jax(NumPy):
    is_mutable = False

    def __init__(self, platform):
        import jax

        jax.config.update("jax_enable_x64", True)
        self.jax, self.device, self.options = jax, jax.devices(platform)[0], {}

    def put(self, x):
        return self.jax.device_put(np.array(x), self.device)

    def get(self, x):
        assert isinstance(x, self.jax.Array), type(x)
        assert x.devices() == {self.device}
        return np.asarray(x)


class PyOpenCL(NumPy):
    def __init__(self):
        import pyopencl
        import pyopencl.array

        devices = [d for platform in pyopencl.get_platforms() for d in platform.get_devices()]
        device = max(devices, key=lambda device: device.type & pyopencl.device_type.GPU)
        self.cl, self.options = pyopencl, {}
        self.queue = pyopencl.CommandQueue(pyopencl.Context([device]))

    def put(self, x):
        return self.cl.array.to_device(self.queue, np.array(x))

    def get(self, x):
        assert isinstance(x, self.cl.array.Array), type(x)
        assert x.queue == self.queue
        return x.get()
