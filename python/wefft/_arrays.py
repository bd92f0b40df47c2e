"""What wefft needs of a kind of array. Each framework's adapter fills in what differs."""

import abc
import contextlib
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from . import _core
from ._cache import Planned
from ._devices import Device
from ._layout import corner, dense_strides, element_strides, reach
from ._types import BYTE, Array, DType, Ints, Place, working_dtype


class Extras(NamedTuple):
    """What some plans take besides their input and output. All arrays are dense."""

    # They are read, or written if the plan has no other output.
    operands: tuple[Array, ...] = ()
    # The plan sees that many equal parts of each operand: the first of each, then the second...
    parts: int = 1
    sums: Array = None
    pme_step: tuple[float, ...] | None = None


NO_EXTRAS = Extras()


class Arrays(abc.ABC):
    """The arrays of one framework in one memory, and the device that transforms them."""

    module: Any  # with NumPy's stack and roll
    is_mutable = True

    def __init__(self, device: Device, on_host: bool) -> None:
        self.device = device
        self.on_host = on_host
        self.is_staged = on_host and not device.threads  # the data visits a GPU

    # ---- Looking at arrays ----

    @abc.abstractmethod
    def holds(self, x: object) -> bool:
        """Whether x is of this framework and in this memory."""

    @abc.abstractmethod
    def locate(self, x: Array) -> Place:
        """Where its first element lies."""

    def adopt(self, x: Any) -> Array:
        """The array for the input that this adapter was chosen for."""
        return x

    def dtype(self, x: Array) -> DType:
        dtype: DType = x.dtype
        return dtype

    def working_dtype(self, x: Array) -> DType:
        return working_dtype(self.dtype(x))

    def byte_strides(self, x: Array) -> Ints:
        strides: Ints = x.strides
        return strides

    def is_plain(self, x: Array, dtype: DType) -> bool:
        """Whether its memory holds its values, as aligned scalars."""
        return sum(self.locate(x)) % dtype.alignment == 0

    def is_writable(self, x: Array) -> bool:
        return self.is_mutable

    def needs_gradient(self, x: Array) -> bool:
        return False

    def strides(self, x: Array, dtype: DType) -> Ints | None:
        """In elements, or None unless the device can take x, as it is, for an array of dtype."""
        if self.dtype(x) != dtype or not self.is_plain(x, dtype):
            return None
        strides = element_strides(x.shape, self.byte_strides(x), dtype.itemsize)
        return None if self.is_staged and strides != dense_strides(x.shape) else strides

    def may_overlap(self, x: Array, y: Array) -> bool:
        (x_begin, x_end), (y_begin, y_end) = (
            reach(a.shape, self.byte_strides(a), self.dtype(a).itemsize) for a in (x, y)
        )
        distance = sum(self.locate(y)) - sum(self.locate(x))
        return x_begin < distance + y_end and distance + y_begin < x_end

    # ---- Making and changing arrays ----

    @abc.abstractmethod
    def empty(self, shape: Ints, dtype: DType) -> Array: ...

    @abc.abstractmethod
    def zeros(self, shape: Ints, dtype: DType) -> Array: ...

    @abc.abstractmethod
    def from_host(self, x: npt.NDArray[Any]) -> Array: ...

    @abc.abstractmethod
    def to_host(self, x: Array) -> npt.NDArray[Any]: ...

    def current(self) -> contextlib.AbstractContextManager[Any]:
        """Within this, the framework's own operations run on the arrays' device."""
        return contextlib.nullcontext()

    def copy(self, x: Array) -> Array:
        with self.current():
            return x.copy()

    def assign(self, target: Array, source: Array) -> None:
        with self.current():
            target[...] = source

    def note_write(self, x: Array) -> None:  # noqa: B027
        """Tells the framework that a plan has changed one of the caller's arrays."""

    def scale(self, x: Array, index: tuple[slice, ...], factor: float) -> Array:
        """x with that part multiplied: in place, if the framework allows."""
        with self.current():
            x[index] *= factor
        return x

    def resize(self, x: Array, shape: Ints, dtype: DType) -> Array:
        """A dense copy, cropped or padded with zeros at the end of each axis."""
        kept = tuple(map(min, shape, x.shape))
        result = self.empty(shape, dtype) if kept == shape else self.zeros(shape, dtype)
        if 0 not in kept:
            part = result if kept == shape else result[corner(kept)]
            self.assign(part, x if kept == x.shape else x[corner(kept)])
        return result

    def dense(self, x: Array, dtype: DType) -> Array:
        """x itself if it is dense and of that type, or else a copy that is."""
        shape = tuple(x.shape)
        is_dense = 0 not in shape and self.strides(x, dtype) == dense_strides(shape)
        return x if is_dense else self.resize(x, shape, dtype)

    def stack(self, parts: Sequence[Array], axis: int) -> Array:
        with self.current():
            return self.module.stack(parts, axis)

    def roll(self, x: Array, shifts: Ints, axes: Ints) -> Array:
        with self.current():
            return self.module.roll(x, shifts, axes)

    def multiply(self, x: Array, y: Array) -> Array:
        with self.current():
            return x * y

    # ---- Running plans ----

    def queue(self) -> int:
        """The stream on which the framework's own next operation would run."""
        return 0

    def execute(
        self, plan: Planned, source: Array, target: Array, extras: Extras = NO_EXTRAS
    ) -> None:
        if self.is_staged:
            self._execute_staged(plan, source, target, extras)
            return
        # Frameworks reuse memory in the order of the stream, so it can be dropped at once.
        workspace = self.empty((plan.workspace_bytes,), BYTE) if plan.workspace_bytes else None
        self.launch(plan, self.locate, source, target, workspace, extras)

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
        return _core.execute(
            plan.handle,
            None if source is None else locate(source),
            None if target is None else locate(target),
            None if workspace is None else locate(workspace),
            plan.workspace_bytes,
            None if extras.sums is None else locate(extras.sums),
            self._locate_operands(locate, extras) if extras.operands else (),
            extras.pme_step,
            self.queue(),
            events,
        )

    def _count_bytes(self, x: Array) -> int:
        return int(math.prod(x.shape)) * self.dtype(x).itemsize

    def _locate_operands(
        self, locate: Callable[[Array], Place], extras: Extras
    ) -> tuple[Place, ...]:
        wholes = [(*locate(x), self._count_bytes(x) // extras.parts) for x in extras.operands]
        return tuple(
            (handle, offset + part * step)
            for part in range(extras.parts)
            for handle, offset, step in wholes
        )

    def _execute_staged(self, plan: Planned, source: Array, target: Array, extras: Extras) -> None:
        gpu = self.device.handle
        if target is None:
            inputs, outputs = [source], [*extras.operands]
        else:
            inputs, outputs = [source, *extras.operands], [target, extras.sums]
        inputs, outputs = ([x for x in group if x is not None] for group in (inputs, outputs))
        workspace = np.broadcast_to(np.uint8(0), (plan.workspace_bytes,))  # only its size counts
        sizes = {id(x): self._count_bytes(x) for x in inputs + outputs}
        places: dict[int, Place] = {}
        try:
            for key, size in {**sizes, id(workspace): workspace.size}.items():
                places[key] = _core.allocate(gpu, size)
            for x in inputs:
                _core.upload(gpu, places[id(x)], self.locate(x), sizes[id(x)])
            self.launch(plan, lambda x: places[id(x)], source, target, workspace, extras)
            for x in outputs:
                _core.download(gpu, places[id(x)], self.locate(x), sizes[id(x)])
        finally:
            for place in places.values():
                _core.release(gpu, place)
