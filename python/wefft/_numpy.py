"""The adapter for NumPy's arrays, and for whatever NumPy can turn into one."""

from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._arrays import NO_EXTRAS, Arrays, Extras
from ._cache import Planned
from ._devices import Device
from ._layout import element_strides
from ._types import BYTE, REAL, Array, DType, Ints, Place, working_dtype


class NumpyArrays(Arrays):
    module = np

    def __init__(self, device: Device) -> None:
        super().__init__(device, on_host=True)

    def holds(self, x: object) -> bool:
        return isinstance(x, np.ndarray)

    def locate(self, x: Array) -> Place:
        return _core.locate(x)

    def adopt(self, x: Any) -> Array:
        if type(x) is np.ndarray:
            return x
        speaks_only_dlpack = hasattr(x, "__dlpack__") and not hasattr(x, "__array__")
        return np.from_dlpack(x) if speaks_only_dlpack else np.asarray(x)

    def is_writable(self, x: Array) -> bool:
        return bool(x.flags.writeable)

    def may_overlap(self, x: Array, y: Array) -> bool:
        return np.may_share_memory(x, y)

    def empty(self, shape: Ints, dtype: DType) -> Array:
        return np.empty(shape, dtype)

    def zeros(self, shape: Ints, dtype: DType) -> Array:
        return np.zeros(shape, dtype)

    def from_host(self, x: npt.NDArray[Any]) -> Array:
        return x

    def to_host(self, x: Array) -> npt.NDArray[Any]:
        return np.asarray(x)

    def assign(self, target: Array, source: Array) -> None:
        target[...] = source

    def scale(self, x: Array, index: tuple[slice, ...], factor: float) -> Array:
        np.asarray(x)[index] *= factor  # a subclass's own arithmetic may skip masked elements
        return x

    def resize(self, x: Array, shape: Ints, dtype: DType) -> Array:
        if x.dtype.kind not in "biufc":  # as in SciPy, objects and text can only stand for reals
            x = x.astype(np.float64)
        return x.astype(dtype, order="C") if x.shape == shape else super().resize(x, shape, dtype)


class NumpyArraysOnCpu(NumpyArrays):
    """The same by shorter ways, since in a small transform Python's calls take most of the time."""

    def working_dtype(self, x: Array) -> DType:
        dtype: DType = x.dtype
        return dtype if dtype in REAL else working_dtype(dtype)

    def strides(self, x: Array, dtype: DType) -> Ints | None:
        if x.dtype != dtype or not x.flags.aligned:
            return None
        return element_strides(x.shape, x.strides, x.itemsize)

    def execute(
        self, plan: Planned, source: Array, target: Array, extras: Extras = NO_EXTRAS
    ) -> None:
        if extras is NO_EXTRAS:
            handle, size, _ = plan
            workspace = np.empty(size, BYTE) if size else None
            _core.execute(handle, source, target, workspace, size, None, (), None, 0, None)
        else:
            super().execute(plan, source, target, extras)
