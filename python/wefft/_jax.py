"""The adapter for JAX's arrays. It is loaded only once the program has imported JAX.

JAX has no public stream, so a call waits for its arrays, and then for its own work. The only arrays
that it writes are new ones, which nothing else has seen.
"""

import sys
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core, _devices
from ._arrays import Arrays
from ._layout import corner, dense_strides
from ._types import F32, Array, DType, Ints, Place

jax: Any = sys.modules["jax"]

_DLPACK_DEVICES = {1: "cpu", 2: "cuda", 10: "hip"}


def _refuse_tracer(x: Array) -> None:
    if isinstance(x, jax.core.Tracer):
        raise TypeError(
            "wefft needs a JAX array's memory, so it cannot be traced by jax.jit, grad or vmap; "
            "call it between compiled functions"
        )


def _export(x: Array) -> tuple[Place, Ints]:
    _refuse_tracer(x)
    return _core.read_dlpack(x.block_until_ready().__dlpack__())


class JaxArrays(Arrays):
    module = jax.numpy
    is_mutable = False

    def __init__(self, x: Array, device: str | None, threads: int) -> None:
        _refuse_tracer(x)
        if len(x.devices()) > 1:
            raise ValueError(f"the array lies on {len(x.devices())} devices, and must lie on one")
        (self._home,) = x.devices()
        memory, index = x.__dlpack_device__()
        family = _DLPACK_DEVICES.get(int(memory))
        if family is None:
            raise TypeError(f"a JAX array in {memory.name} memory is not supported")
        if family == "cpu":
            super().__init__(_devices.for_host_data(device, threads), on_host=True)
        else:
            super().__init__(_devices.named(f"{family}:{index}"), on_host=False)

    def holds(self, x: Any) -> bool:
        _refuse_tracer(x)
        return isinstance(x, jax.Array) and x.devices() == {self._home}

    def locate(self, x: Array) -> Place:
        return _export(x)[0]

    def working_dtype(self, x: Array) -> DType:
        if jax.numpy.issubdtype(x.dtype, jax.numpy.floating) and x.dtype.itemsize < 4:
            return F32
        dtype: DType = jax.dtypes.canonicalize_dtype(super().working_dtype(x))
        return dtype

    def byte_strides(self, x: Array) -> Ints:
        return tuple(step * x.dtype.itemsize for step in _export(x)[1] or dense_strides(x.shape))

    def _require(self, dtype: DType) -> DType:
        """JAX would quietly give a narrower type."""
        if jax.dtypes.canonicalize_dtype(dtype) != dtype:
            raise TypeError(f"JAX has no {dtype} arrays unless jax_enable_x64 is set")
        return dtype

    def empty(self, shape: Ints, dtype: DType) -> Array:
        return jax.numpy.empty(shape, self._require(dtype), device=self._home)

    def zeros(self, shape: Ints, dtype: DType) -> Array:
        return jax.numpy.zeros(shape, self._require(dtype), device=self._home)

    def from_host(self, x: npt.NDArray[Any]) -> Array:
        return jax.device_put(x, self._home)

    def to_host(self, x: Array) -> npt.NDArray[Any]:
        return np.asarray(x)

    def scale(self, x: Array, index: tuple[slice, ...], factor: float) -> Array:
        return x.at[index].multiply(factor)

    def resize(self, x: Array, shape: Ints, dtype: DType) -> Array:
        x = x[corner(shape)].astype(self._require(dtype))
        if x.shape != shape:
            x = jax.numpy.pad(x, [(0, n - given) for n, given in zip(shape, x.shape, strict=True)])
        if x.size and self.strides(x, dtype) != dense_strides(shape):
            x = x.ravel().reshape(shape)  # a single axis has only one layout
        return x

    def launch(self, *arguments: Any) -> int:
        event = super().launch(*arguments)
        _core.wait(self.device.handle)
        return event
