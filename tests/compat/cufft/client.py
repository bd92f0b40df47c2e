"""A client of cuFFT's C interface, for whichever libcufft.so.12 it is given."""

import contextlib
import ctypes
import math
from collections.abc import Iterator
from ctypes import byref, c_int, c_longlong, c_size_t, c_void_p

import numpy as np
from cases import Call, Layout

NON_BLOCKING = 1
SCALARS = {"f64": np.float64, "f32": np.float32, "f16": np.float16, "bf16": np.uint16}
DATA_TYPES = {"f32": (0, 4), "f64": (1, 5), "f16": (2, 6), "bf16": (14, 15)}  # real, complex
TYPES = {
    ("c2c", "f32"): (0x29, "C2C"),
    ("r2c", "f32"): (0x2A, "R2C"),
    ("c2r", "f32"): (0x2C, "C2R"),
    ("c2c", "f64"): (0x69, "Z2Z"),
    ("r2c", "f64"): (0x6A, "D2Z"),
    ("c2r", "f64"): (0x6C, "Z2D"),
}


class Library:
    """A C library whose functions return 0 on success."""

    def __init__(self, file: str) -> None:
        self.functions = ctypes.CDLL(file)

    def __call__(self, name: str, *arguments: object) -> None:
        result = getattr(self.functions, name)(*arguments)
        if result != 0:
            raise RuntimeError(f"{name} gave {result}")


class Host:
    """Memory for the drop-in on the mock driver, where work is done at once."""

    stream = None

    def __init__(self) -> None:
        self.arrays: dict[int | None, np.ndarray] = {}

    def upload(self, array: np.ndarray) -> c_void_p:
        copy = array.copy()
        self.arrays[copy.ctypes.data] = copy
        return c_void_p(copy.ctypes.data)

    def download(self, pointer: c_void_p, array: np.ndarray) -> None:
        ctypes.memmove(array.ctypes.data, pointer, array.nbytes)

    def capture(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()


class Gpu:
    """Memory and graphs in the first device's primary context."""

    def __init__(self) -> None:
        self.cuda = Library("libcuda.so.1")
        self.stream = c_void_p()
        context = c_void_p()
        self.cuda("cuInit", 0)
        self.cuda("cuDevicePrimaryCtxRetain", byref(context), 0)
        self.cuda("cuCtxSetCurrent", context)

    def upload(self, array: np.ndarray) -> c_void_p:
        pointer, size = c_void_p(), c_size_t(array.nbytes)
        self.cuda("cuMemAlloc_v2", byref(pointer), size)
        self.cuda("cuMemcpyHtoD_v2", pointer, c_void_p(array.ctypes.data), size)
        self.cuda("cuCtxSynchronize")
        return pointer

    def download(self, pointer: c_void_p, array: np.ndarray) -> None:
        self.cuda("cuCtxSynchronize")
        self.cuda("cuMemcpyDtoH_v2", c_void_p(array.ctypes.data), pointer, c_size_t(array.nbytes))

    @contextlib.contextmanager
    def capture(self) -> Iterator[None]:
        """Captures in the strictest mode, and then runs the graph once."""
        graph, runnable, nodes = c_void_p(), c_void_p(), c_size_t()
        self.cuda("cuStreamCreate", byref(self.stream), NON_BLOCKING)
        self.cuda("cuStreamBeginCapture_v2", self.stream, 0)
        try:
            yield
        finally:
            self.cuda("cuStreamEndCapture", self.stream, byref(graph))
        self.cuda("cuGraphGetNodes", graph, None, byref(nodes))
        if nodes.value == 0:
            raise RuntimeError("the graph is empty")
        self.cuda("cuGraphInstantiateWithFlags", byref(runnable), graph, c_longlong(0))
        self.cuda("cuGraphLaunch", runnable, self.stream)


def encode(values: np.ndarray, precision: str) -> np.ndarray:
    if precision == "bf16":
        return (values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
    return values.astype(SCALARS[precision])


def decode(scalars: np.ndarray, precision: str) -> np.ndarray:
    if precision == "bf16":
        scalars = (scalars.astype(np.uint32) << 16).view(np.float32)
    return scalars.astype(np.float64)


def places(call: Call, is_output: bool) -> np.ndarray:
    """Where cuFFT's manual puts each scalar of an array. The last axis runs over re and im."""
    kind = call.transform.kind
    is_real = kind == ("c2r" if is_output else "r2c")
    batch, *outer, last = call.transform.shape
    half = last // 2 + 1
    extents = (*outer, last if is_real or kind == "c2c" else half)
    if call.layouts and all(layout.embed for layout in call.layouts):
        layout = call.layouts[is_output]
    else:
        embed = (*outer, 2 * half) if is_real and call.in_place else extents
        layout = Layout(embed, 1, math.prod(embed))
    item, *index = np.indices((batch, *extents))
    elements = item * layout.distance + np.ravel_multi_index(index, layout.embed) * layout.stride
    return elements[..., None] if is_real else 2 * elements[..., None] + (0, 1)


def c_array(element: type, values: tuple[int, ...] | None) -> ctypes.Array | None:
    return (element * len(values))(*values) if values else None


def plan_simply(cufft: Library, call: Call) -> c_int:
    handle, transform = c_int(), call.transform
    batch, lengths, rank = transform.shape[0], transform.lengths, len(transform.axes)
    code, _ = TYPES[transform.kind, transform.precision]
    if not call.layouts:
        cufft(f"cufftPlan{rank}d", byref(handle), *lengths, code, *([batch] if rank == 1 else []))
        return handle
    arguments = [rank, c_array(c_int, lengths)]
    for embed, stride, distance in call.layouts:
        arguments += [c_array(c_int, embed), stride, distance]
    cufft("cufftPlanMany", byref(handle), *arguments, code, batch)
    return handle


def plan_with_work_area(cufft: Library, device: Host | Gpu, call: Call) -> c_int:
    handle, size, transform = c_int(), c_size_t(), call.transform
    real, pair = DATA_TYPES[transform.precision]
    types = {"c2c": (pair, pair), "r2c": (real, pair), "c2r": (pair, real)}[transform.kind]
    arguments = [len(transform.axes), c_array(c_longlong, transform.lengths)]
    for (embed, stride, distance), data_type in zip(call.layouts, types, strict=True):
        arguments += [
            c_array(c_longlong, embed),
            c_longlong(stride),
            c_longlong(distance),
            data_type,
        ]
    cufft("cufftCreate", byref(handle))
    cufft("cufftSetAutoAllocation", handle, 0)
    batch = c_longlong(transform.shape[0])
    cufft("cufftXtMakePlanMany", handle, *arguments, batch, byref(size), pair)
    nans = np.full(size.value, 0xFF, np.uint8)
    cufft("cufftSetWorkArea", handle, device.upload(nans) if size.value else None)
    return handle


def plan(cufft: Library, device: Host | Gpu, call: Call) -> c_int:
    return (
        plan_with_work_area(cufft, device, call) if call.own_work_area else plan_simply(cufft, call)
    )


def execute(cufft: Library, handle: c_int, call: Call, source: c_void_p, target: c_void_p) -> None:
    transform = call.transform
    direction = 1 if transform.inverse or transform.kind == "c2r" else -1
    if call.own_work_area:
        cufft("cufftXtExec", handle, source, target, direction)
        return
    _, suffix = TYPES[transform.kind, transform.precision]
    cufft(
        f"cufftExec{suffix}",
        handle,
        source,
        target,
        *([direction] if transform.kind == "c2c" else []),
    )


def run(cufft: Library, device: Host | Gpu, call: Call) -> np.ndarray:
    precision, values = call.transform.precision, call.transform.input()
    inputs, outputs = places(call, is_output=False), places(call, is_output=True)
    # With room to spare, a library that reads the layout otherwise is wrong but does not fault.
    scalars = np.full(4 * (1 + max(inputs.max(), outputs.max())), np.nan)
    blank = encode(scalars, precision)
    scalars[inputs] = np.stack([values.real, values.imag], -1)[..., : inputs.shape[-1]]

    handle = None if "planning" in call.captured else plan(cufft, device, call)
    source = device.upload(encode(scalars, precision))
    target = source if call.in_place else device.upload(blank)
    with device.capture() if call.captured else contextlib.nullcontext():
        if handle is None:
            handle = plan(cufft, device, call)
        cufft("cufftSetStream", handle, device.stream)
        execute(cufft, handle, call, source, target)
    device.download(target, blank)
    cufft("cufftDestroy", handle)
    parts = decode(blank, precision)[outputs]
    return parts[..., 0] + 1j * parts[..., 1] if parts.shape[-1] == 2 else parts[..., 0]
