"""OpenCL and clFFT through ctypes, so that a GPU host needs no headers to run the checks."""

import ctypes
from collections.abc import Sequence
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p

import numpy as np

FORWARD, BACKWARD = -1, 1
SINGLE, DOUBLE = 1, 2
INTERLEAVED, PLANAR, HERMITIAN, HERMITIAN_PLANAR, REAL = 1, 2, 3, 4, 5
IN_PLACE, OUT_OF_PLACE = 1, 2
TRANSPOSED = 2

GPU, ANY_DEVICE = 4, 0xFFFFFFFF
DEVICE_NAME = 0x102B
READ_WRITE_COPY = 33


def sizes(*values: int) -> ctypes.Array:
    return (c_size_t * len(values))(*values)


def handles(*values: c_void_p | None) -> ctypes.Array:
    return (c_void_p * len(values))(*values)


def succeed(status: int) -> None:
    assert status == 0, f"status {status}"


class Context:
    """A context and a queue on the first GPU, or else on the first device of any kind."""

    def __init__(self) -> None:
        self.cl = ctypes.CDLL("libOpenCL.so.1")
        self.device = self.find_device(GPU) or self.find_device(ANY_DEVICE)
        if not self.device:
            raise OSError("there is no OpenCL device")
        self.handle = self.create("Context", None, 1, byref(self.device), None, None)
        self.queue = self.create_queue()

    def find_device(self, kind: int) -> c_void_p | None:
        platforms, count, device = (c_void_p * 32)(), c_int(), c_void_p()
        self.cl.clGetPlatformIDs(len(platforms), platforms, byref(count))
        for platform in platforms[: count.value]:
            if not self.cl.clGetDeviceIDs(
                c_void_p(platform), c_uint64(kind), 1, byref(device), None
            ):
                return device
        return None

    def name(self) -> str:
        text = ctypes.create_string_buffer(256)
        succeed(self.cl.clGetDeviceInfo(self.device, DEVICE_NAME, c_size_t(len(text)), text, None))
        return text.value.decode()

    def create(self, kind: str, *arguments: object) -> c_void_p:
        function, status = self.cl["clCreate" + kind], c_int()
        function.restype = c_void_p
        created = c_void_p(function(*arguments, byref(status)))
        succeed(status.value)
        return created

    def create_queue(self) -> c_void_p:
        return self.create("CommandQueue", self.handle, self.device, c_uint64(0))

    def upload(self, array: np.ndarray) -> c_void_p:
        flags, size = c_uint64(READ_WRITE_COPY), c_size_t(array.nbytes)
        return self.create("Buffer", self.handle, flags, size, c_void_p(array.ctypes.data))

    def download(
        self, buffer: c_void_p, like: np.ndarray, queue: c_void_p | None = None
    ) -> np.ndarray:
        array = np.empty_like(like)
        span = (c_size_t(0), c_size_t(array.nbytes), c_void_p(array.ctypes.data))
        succeed(self.cl.clEnqueueReadBuffer(queue or self.queue, buffer, 1, *span, 0, None, None))
        return array


class Plan:
    """A handle in one library. `plan.SetLayout(...)` gives the status of clfftSetLayout on it."""

    def __init__(self, library: ctypes.CDLL, context: Context, lengths: Sequence[int] = ()) -> None:
        self.library, self.context, self.handle = library, context, c_size_t()
        if lengths:
            create = library.clfftCreateDefaultPlan
            succeed(create(byref(self.handle), context.handle, len(lengths), sizes(*lengths)))

    def __getattr__(self, name: str):
        return lambda *arguments: self.library["clfft" + name](self.handle, *arguments)

    def __enter__(self) -> "Plan":
        return self

    def __exit__(self, *_: object) -> None:
        succeed(self.library.clfftDestroyPlan(byref(self.handle)))

    def copy(self, context: Context | None = None) -> "Plan":
        copy = Plan(self.library, context or self.context)
        succeed(self.library.clfftCopyPlan(byref(copy.handle), copy.context.handle, self.handle))
        return copy

    def bake(self) -> int:
        return self.BakePlan(1, handles(self.context.queue), None, None)

    def temporary_bytes(self) -> int:
        size = c_size_t()
        succeed(self.GetTmpBufSize(byref(size)))
        return size.value

    def enqueue(
        self,
        direction: int,
        inputs: Sequence[c_void_p | None],
        outputs: Sequence[c_void_p | None] = (),
        *,
        temporary: c_void_p | None = None,
        queue: c_void_p | None = None,
        after: Sequence[c_void_p] = (),
        done: c_void_p | None = None,
    ) -> int:
        waits, ins, outs = (
            handles(*items) if items else None for items in (after, inputs, outputs)
        )
        queues = handles(queue or self.context.queue)
        event = None if done is None else byref(done)
        return self.EnqueueTransform(
            direction, 1, queues, len(after), waits, event, ins, outs, temporary
        )
