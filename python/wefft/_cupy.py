"""The adapter for CuPy's arrays. It is loaded only once the program has imported CuPy."""

import contextlib
import sys
from typing import Any

import numpy.typing as npt

from . import _devices
from ._arrays import Arrays
from ._types import Array, DType, Ints, Place

cupy: Any = sys.modules["cupy"]


class CupyArrays(Arrays):
    module = cupy

    def __init__(self, x: Array, device: str | None, threads: int) -> None:
        self._index = x.device.id
        family = "hip" if cupy.cuda.runtime.is_hip else "cuda"
        super().__init__(_devices.named(f"{family}:{self._index}"), on_host=False)

    def holds(self, x: Any) -> bool:
        return isinstance(x, cupy.ndarray) and x.device.id == self._index

    def locate(self, x: Array) -> Place:
        return x.data.ptr, 0

    def current(self) -> contextlib.AbstractContextManager[Any]:
        device: contextlib.AbstractContextManager[Any] = cupy.cuda.Device(self._index)
        return device

    def queue(self) -> int:
        with self.current():
            return int(cupy.cuda.get_current_stream().ptr)

    def empty(self, shape: Ints, dtype: DType) -> Array:
        with self.current():
            return cupy.empty(shape, dtype)

    def zeros(self, shape: Ints, dtype: DType) -> Array:
        with self.current():
            return cupy.zeros(shape, dtype)

    def from_host(self, x: npt.NDArray[Any]) -> Array:
        with self.current():
            return cupy.asarray(x)

    def to_host(self, x: Array) -> npt.NDArray[Any]:
        with self.current():
            host: npt.NDArray[Any] = x.get()
        return host
