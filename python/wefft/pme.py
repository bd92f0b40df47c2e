"""The mesh part of particle-mesh Ewald: the transform, the solve and the inverse as one plan."""

import math
from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from . import _core
from ._arrays import Extras
from ._cache import Planned
from ._devices import Device
from ._kinds import gather, to_host
from ._solver import SolverBase, grid_shape, positive
from ._types import Array, Ints
from ._untraced import untraced

__all__ = ["Solver"]

# Places among the sums of wefft/pme.h.
_SUM_COUNT, _ENERGY, _VIRIAL = 7, 0, (1, 4, 5, 4, 2, 6, 5, 6, 3)


def _plan(device: Device, precision: int, shape: Ints, order: int) -> Planned:
    return Planned(*_core.plan_pme(device.handle, precision, shape, order))


class Solver(SolverBase):
    """For grids of one shape, onto which B-splines of an order from 3 to 12 spread the charges."""

    def __init__(
        self,
        shape: Sequence[int],
        order: int = 4,
        dtype: npt.DTypeLike = np.float32,
        device: str | None = None,
    ) -> None:
        super().__init__(dtype, device)
        self._shape, self._order = grid_shape(shape, 3), positive(order, "order")
        self._plan_on(self._first_device())

    def _plan_on(self, device: Device) -> Planned:
        return self._plans.get(_plan, device, self._precision, self._shape, self._order)

    @untraced
    def __call__(
        self, grid: Array, cell: Array, beta: float, prefactor: float = 1.0
    ) -> tuple[Array, Array, Array]:
        """The potential on the grid, the energy and the 3x3 virial, all where the grid lies.

        The rows of `cell` are the vectors a, b and c. `beta` is the Ewald splitting parameter, and
        `prefactor` the Coulomb constant.
        """
        arrays, (grid,) = gather(self._device, grid)
        if grid.shape != self._shape:
            raise ValueError(f"grid has the shape {tuple(grid.shape)}, and must have {self._shape}")
        vectors = to_host(cell).astype(np.float64, casting="same_kind")
        if vectors.shape != (3, 3):
            raise ValueError(f"cell has the shape {vectors.shape}, and must have (3, 3)")
        # To the library a prefactor of 0 means 1. The least double is as good as nothing.
        step = (*vectors.flat, float(beta), float(prefactor) or math.ulp(0))

        grid = self._dense_reals(arrays, grid, "grid")
        potential = arrays.empty(self._shape, self._real)
        sums = arrays.empty((_SUM_COUNT,), self._real)
        extras = Extras(sums=sums, pme_step=step)
        arrays.execute(self._plan_on(arrays.device), grid, potential, extras)
        virial = arrays.stack([sums[i] for i in _VIRIAL], 0).reshape((3, 3))
        return potential, sums[_ENERGY], virial
