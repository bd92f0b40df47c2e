"""The adapter for PyOpenCL's arrays. It is loaded only once the program has imported them.

PyOpenCL's own operations need dense arrays, so here a plan does the strided copies.
"""

import sys
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._arrays import Arrays, Extras
from ._cache import Planned, shared_plans
from ._devices import Device
from ._layout import along, reach
from ._types import IN_PLACE, PRECISION, R2R, REAL, Array, DType, Ints, Place

cl: Any = sys.modules["pyopencl"]

# A context is let go with the last of its plans.
_adopted: weakref.WeakValueDictionary[tuple[int, int], Device] = weakref.WeakValueDictionary()


def _plan_copy(
    device: Device, real: DType, shape: Ints, source: Ints, target: Ints, scale: float, flags: int
) -> Planned:
    all_axes = (1 << len(shape)) - 1
    return Planned(
        *_core.plan_problem(
            device.handle, R2R, PRECISION[real], shape, all_axes, source, target, scale, flags
        )
    )


def _scalar_strides(x: Array) -> Ints:
    """With one more axis, for the parts of a complex number."""
    if x.dtype not in REAL:
        raise TypeError(f"a PyOpenCL array of {x.dtype} is not supported here")
    size = REAL[x.dtype].itemsize
    if any(step % size for step in x.strides):
        raise ValueError(f"the strides {x.strides} are not multiples of {size} bytes")
    return (*(int(step) // size for step in x.strides), 1)


class PyopenclArrays(Arrays):
    def __init__(self, x: Array, device: str | None, threads: int) -> None:
        if x.queue is None:
            raise ValueError("the PyOpenCL array has no queue: give it one with with_queue()")
        self._queue, self._allocator = x.queue, x.allocator
        key = x.queue.context.int_ptr, x.queue.device.int_ptr
        adopted = _adopted.get(key) or _adopted.setdefault(key, Device(_core.adopt_opencl(*key)))
        super().__init__(adopted, on_host=False)

    def holds(self, x: Any) -> bool:
        return isinstance(x, cl.array.Array) and x.context == self._queue.context

    def locate(self, x: Array) -> Place:
        if x.base_data is None:  # an empty array
            return 0, 0
        if not isinstance(x.base_data, cl.MemoryObjectHolder):
            raise TypeError("a PyOpenCL array must lie in a buffer, not in shared virtual memory")
        return x.base_data.int_ptr, int(x.offset)

    def is_plain(self, x: Array, dtype: DType) -> bool:
        return bool(x.offset % dtype.alignment == 0)

    def may_overlap(self, x: Array, y: Array) -> bool:
        if self.locate(x)[0] == self.locate(y)[0]:
            return super().may_overlap(x, y)
        x_whole, y_whole = (a.base_data.associated_memobject or a.base_data for a in (x, y))
        return bool(x_whole.int_ptr == y_whole.int_ptr)

    def queue(self) -> int:
        return int(self._queue.int_ptr)

    def empty(self, shape: Ints, dtype: DType) -> Array:
        return cl.array.empty(self._queue, shape, dtype, allocator=self._allocator)

    def zeros(self, shape: Ints, dtype: DType) -> Array:
        return cl.array.zeros(self._queue, shape, dtype, allocator=self._allocator)

    def from_host(self, x: npt.NDArray[Any]) -> Array:
        return cl.array.to_device(self._queue, x, allocator=self._allocator)

    def to_host(self, x: Array) -> npt.NDArray[Any]:
        host: npt.NDArray[Any] = (x if x.flags.forc else self.dense(x, x.dtype)).get()
        return host

    def _convert(self, x: Array, dtype: DType) -> Array:
        """Converts all that lies between the array's ends, and views that as the array does."""
        if x.dtype == np.float16:
            raise TypeError("PyOpenCL cannot convert an array of float16: give one of float32")
        old, new = x.dtype.itemsize, dtype.itemsize
        if any(step % old for step in x.strides):
            raise ValueError(f"the strides {x.strides} are not multiples of {old} bytes")
        begin, end = reach(x.shape, x.strides, old)
        stored = np.dtype(np.uint8) if x.dtype == np.bool_ else x.dtype  # OpenCL C has no bool*
        span = cl.array.Array(
            self._queue,
            ((end - begin) // old,),
            stored,
            data=x.base_data,
            offset=x.offset + begin,
        )
        span.events.append(cl.enqueue_barrier(self._queue, wait_for=x.events))
        span = span.astype(dtype)
        return cl.array.Array(
            self._queue,
            x.shape,
            dtype,
            data=span.base_data,
            offset=-begin // old * new,
            strides=tuple(step // old * new for step in x.strides),
            events=span.events,
        )

    def _copy(self, target: Array, source: Array, scale: float) -> None:
        shape = (*source.shape, 2 if source.dtype.kind == "c" else 1)
        strides = _scalar_strides(source), _scalar_strides(target)
        flags = IN_PLACE if source is target else 0
        plan = shared_plans.get(
            _plan_copy, self.device, REAL[target.dtype], shape, *strides, scale, flags
        )
        self.execute(plan, source, target)

    def copy(self, x: Array) -> Array:
        return self.resize(x, x.shape, x.dtype)

    def assign(self, target: Array, source: Array) -> None:
        """From reals to complex values, this leaves the imaginary parts as they are."""
        wanted = target.dtype if source.dtype.kind == "c" else REAL.get(target.dtype, source.dtype)
        self._copy(target, source if source.dtype == wanted else self._convert(source, wanted), 1)

    def resize(self, x: Array, shape: Ints, dtype: DType) -> Array:
        if dtype.kind != "c" or x.dtype.kind == "c":
            return super().resize(x, shape, dtype)
        result = self.zeros(shape, dtype)
        kept = tuple(slice(0, min(n, given)) for n, given in zip(shape, x.shape, strict=True))
        if result.size and x.size:
            self.assign(result[kept], x[kept])
        return result

    def scale(self, x: Array, index: tuple[slice, ...], factor: float) -> Array:
        part = x[index]
        self._copy(part, part, factor)
        return x

    def stack(self, parts: Sequence[Array], axis: int) -> Array:
        shape = parts[0].shape
        result = self.empty((*shape[:axis], len(parts), *shape[axis:]), parts[0].dtype)
        for i, part in enumerate(parts):
            self.assign(result[(*[slice(None)] * axis, i)], part)
        return result

    def roll(self, x: Array, shifts: Ints, axes: Ints) -> Array:
        for shift, axis in zip(shifts, axes, strict=True) if x.size else ():
            n, rolled = x.shape[axis], self.empty(x.shape, x.dtype)
            shift, axis = shift % n, axis % x.ndim
            self.assign(rolled[along(axis, shift, n)], x[along(axis, 0, n - shift)])
            if shift:
                self.assign(rolled[along(axis, 0, shift)], x[along(axis, n - shift, n)])
            x = rolled
        return x

    def multiply(self, x: Array, y: Array) -> Array:
        shape = np.broadcast_shapes(x.shape, y.shape)
        x, y = (self.dense(self._broadcast(a, shape), a.dtype) for a in (x, y))
        return x * y

    def _broadcast(self, x: Array, shape: Ints) -> Array:
        steps = [step if n > 1 else 0 for n, step in zip(x.shape, x.strides, strict=True)]
        return cl.array.Array(
            self._queue,
            shape,
            x.dtype,
            data=x.base_data,
            offset=x.offset,
            strides=(*[0] * (len(shape) - x.ndim), *steps),
            events=x.events,
        )

    def launch(
        self,
        plan: Planned,
        locate: Callable[[Array], Place],
        source: Array,
        target: Array,
        workspace: Array,
        extras: Extras,
        events: Ints | None = None,
    ) -> int:
        used = [x for x in (source, target, extras.sums, *extras.operands) if x is not None]
        pending = [event for x in used for event in x.events]
        events = tuple(event.int_ptr for event in pending)
        handle = super().launch(plan, locate, source, target, workspace, extras, events)
        done = cl.Event.from_int_ptr(handle, retain=False)
        for x in used:
            x.add_event(done)
        return handle
