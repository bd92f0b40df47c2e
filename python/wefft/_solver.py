"""What the solvers share: a precision, a device's name, plans, and checks of their arrays."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _devices
from ._arrays import Arrays
from ._cache import PlanCache
from ._types import COMPLEX, PRECISION, REAL, Array, BasisHandle, DType, Ints


def positive(value: int, name: str, most: int = 2**31 - 1) -> int:
    value = operator.index(value)
    if not 1 <= value <= most:
        raise ValueError(f"{name} is {value}, and must be from 1 to {most}")
    return value


def grid_shape(shape: Sequence[int], least_rank: int) -> Ints:
    lengths = tuple(shape) if np.iterable(shape) else (shape,)
    if not least_rank <= len(lengths) <= 3:
        wanted = "3" if least_rank == 3 else f"{least_rank} to 3"
        raise ValueError(f"shape is {lengths}, and must have {wanted} axes")
    return tuple(positive(n, f"shape[{axis}]") for axis, n in enumerate(lengths))


def batch_of(x: Array, item: Ints, name: str) -> Ints:
    """The leading axes of an array of items of that shape."""
    shape = tuple(x.shape)
    if shape[-len(item) :] != item:
        raise ValueError(f"{name} has the shape {shape}, which must end with {item}")
    return shape[: -len(item)]


class Bases:
    """A solver's basis on each device, made when it is first needed there."""

    def __init__(self, make: Callable[..., BasisHandle], *arguments: Any) -> None:
        self._make, self._arguments = make, arguments
        self._made: dict[_devices.Device, BasisHandle] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Bases, (self._make, *self._arguments)

    def on(self, device: _devices.Device) -> BasisHandle:
        if device not in self._made:
            self._made.setdefault(device, self._make(device, *self._arguments))
        return self._made[device]


class SolverBase:
    def __init__(self, dtype: npt.DTypeLike, device: str | None) -> None:
        dtype = np.dtype(dtype)
        if dtype not in REAL:
            raise TypeError(f"dtype is {dtype}, and must be of single or double precision")
        self._real, self._complex, self._precision = REAL[dtype], COMPLEX[dtype], PRECISION[dtype]
        self._device = device
        self._plans = PlanCache()

    def _first_device(self) -> _devices.Device:
        """Where NumPy's arrays would run. Setting up there finds bad arguments at once."""
        return _devices.for_host_data(self._device, _devices.count_threads(None))

    def _dense_reals(self, arrays: Arrays, x: Array, name: str) -> Array:
        dtype: DType = arrays.working_dtype(x)
        if dtype.kind == "c":
            raise TypeError(f"{name} must be real, but it holds {x.dtype}")
        return arrays.dense(x, self._real)
