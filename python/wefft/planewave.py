"""Plane waves: transforms between a grid and a list of its Fourier coefficients."""

import math
from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from . import _core
from ._arrays import Arrays, Extras
from ._cache import Planned
from ._devices import Device
from ._kinds import gather, to_host
from ._solver import Bases, SolverBase, batch_of, grid_shape
from ._types import Array, BasisHandle, DType, Ints
from ._untraced import untraced

__all__ = ["Basis"]

_GRID_TO_LIST, _LIST_TO_GRID, _APPLY_POTENTIAL = range(3)


def _offsets(given: Array, name: str, cells: int) -> npt.NDArray[np.int32]:
    offsets = to_host(given)
    if offsets.size and offsets.dtype.kind not in "iu":
        raise TypeError(f"{name} holds {offsets.dtype}, and must hold integers")
    if offsets.ndim != 1:
        raise ValueError(f"{name} has the shape {offsets.shape}, and must have one axis")
    # Before the conversion, which would wrap.
    if offsets.size and not 0 <= int(offsets.min()) <= int(offsets.max()) < cells:
        at = offsets.argmin() if offsets.min() < 0 else offsets.argmax()
        raise ValueError(f"{name}[{at}] is {offsets[at]}, and must be from 0 to {cells - 1}")
    return offsets.astype(np.int32, order="C")


def _make_basis(device: Device, shape: Ints, index: Array, mirror: Array) -> BasisHandle:
    places = _core.locate(index), None if mirror is None else _core.locate(mirror)
    return _core.planewave_basis(device.handle, len(shape), (*shape, 0, 0)[:3], index.size, *places)


def _plan(
    basis: BasisHandle, kind: int, precision: int, real_grid: bool, batch: int, scale: float
) -> Planned:
    return Planned(*_core.plan_planewave(basis, kind, precision, real_grid, batch, scale))


class Basis(SolverBase):
    """A list of coefficients, which `index` places in a cube of that shape by flat C-order offsets.

    With `mirror`, to_grid also puts the conjugate of each coefficient at its offset there. In every
    method, leading axes are a batch.
    """

    def __init__(
        self,
        shape: Sequence[int],
        index: Array,
        mirror: Array = None,
        dtype: npt.DTypeLike = np.complex128,
        device: str | None = None,
    ) -> None:
        super().__init__(dtype, device)
        self._shape = grid_shape(shape, 1)
        self._cells = math.prod(self._shape)
        index = _offsets(index, "index", self._cells)
        self._list: Ints = index.shape
        if mirror is not None:
            mirror = _offsets(mirror, "mirror", self._cells)
            if mirror.size != index.size:
                raise ValueError(f"mirror has {mirror.size} offsets, but index has {index.size}")
        self._bases = Bases(_make_basis, self._shape, index, mirror)
        self._bases.on(self._first_device())

    def _run(
        self,
        arrays: Arrays,
        kind: int,
        source: Array,
        batch: Ints,
        grid_dtype: DType,
        *potential: Array,
    ) -> Array:
        to_grid = kind == _LIST_TO_GRID
        shape = batch + (self._shape if to_grid else self._list)
        dtype = grid_dtype if to_grid else self._complex
        if 0 in batch + self._list:
            return arrays.zeros(shape, dtype)
        basis, scale = self._bases.on(arrays.device), 1 if to_grid else 1 / self._cells
        plan = self._plans.get(
            _plan, basis, kind, self._precision, grid_dtype.kind == "f", math.prod(batch), scale
        )
        source = arrays.dense(source, grid_dtype if kind == _GRID_TO_LIST else self._complex)
        result = arrays.empty(shape, dtype)
        arrays.execute(plan, source, result, Extras(potential))
        return result

    @untraced
    def to_coefficients(self, grid: Array) -> Array:
        """Transforms a real or complex grid forward, gathers, and divides by its points."""
        arrays, (grid,) = gather(self._device, grid)
        dtype = self._complex if arrays.working_dtype(grid).kind == "c" else self._real
        return self._run(arrays, _GRID_TO_LIST, grid, batch_of(grid, self._shape, "grid"), dtype)

    @untraced
    def to_grid(self, c: Array, real: bool = False) -> Array:
        """Scatters, and transforms backward without scaling. `real` gives only the real part."""
        arrays, (c,) = gather(self._device, c)
        dtype = self._real if real else self._complex
        return self._run(arrays, _LIST_TO_GRID, c, batch_of(c, self._list, "c"), dtype)

    @untraced
    def apply_potential(self, c: Array, v: Array) -> Array:
        """to_coefficients(v * to_grid(c)). With one real grid for v, it is a single fused plan."""
        arrays, (c, v) = gather(self._device, c, v)
        batch = batch_of(c, self._list, "c")
        if v.shape == self._shape and arrays.working_dtype(v).kind == "f":
            potential = arrays.dense(v, self._real)
            return self._run(arrays, _APPLY_POTENTIAL, c, batch, self._complex, potential)
        batch_of(v, self._shape, "v")
        np.broadcast_shapes(v.shape, batch + self._shape)  # for the same error in every framework
        return self.to_coefficients(
            arrays.multiply(self.to_grid(c), arrays.dense(v, self._complex))
        )
