"""Cylindrical spectral transforms: a Hankel transform along r and an FFT along z."""

import math

import numpy as np
import numpy.typing as npt

from . import _core
from ._arrays import Arrays, Extras
from ._cache import Planned
from ._devices import Device
from ._kinds import gather
from ._solver import Bases, SolverBase, batch_of, positive
from ._types import BACKWARD, FORWARD, Array, BasisHandle, Ints
from ._untraced import untraced

__all__ = ["Transform"]


def _make_basis(device: Device, grid: tuple[int, int, int, float, int]) -> BasisHandle:
    return _core.rz_basis(device.handle, grid)


def _plan(basis: BasisHandle, direction: int, items: int, components: int) -> Planned:
    return Planned(*_core.plan_rz(basis, direction, items * components, components == 2))


def _common_batch(item: Ints, **inputs: Array) -> Ints:
    batches = {batch_of(x, item, name) for name, x in inputs.items()}
    if len(batches) > 1:
        raise ValueError(f"{' and '.join(inputs)} must have the same shape")
    return batches.pop()


class Transform(SolverBase):
    """Between real fields (..., 2 modes - 1, nz, nr) and complex spectra (..., modes, nz, nr).

    A field's planes are F_0, Re F_1, Im F_1 and so on, with cell j at r = (j + 1/2) radius / nr.
    Going forward divides by nz. `kr` holds the radial wavenumbers, of shape (modes, nr).
    """

    kr: npt.NDArray[np.float64]

    def __init__(
        self,
        nr: int,
        nz: int,
        radius: float,
        modes: int,
        dtype: npt.DTypeLike = np.float64,
        device: str | None = None,
    ) -> None:
        super().__init__(dtype, device)
        nr, nz, modes = positive(nr, "nr"), positive(nz, "nz"), positive(modes, "modes")
        self._field, self._spectrum = (2 * modes - 1, nz, nr), (modes, nz, nr)
        grid = self._precision, nr, nz, float(radius), modes
        self._bases = Bases(_make_basis, grid)
        self._bases.on(self._first_device())
        self.kr = np.empty((modes, nr))
        _core.rz_wavenumbers(grid, _core.locate(self.kr))

    def _run(
        self, arrays: Arrays, direction: int, fields: list[Array], spectra: Array, batch: Ints
    ) -> None:
        items = math.prod(batch)
        if items == 0:
            return
        plan = self._plans.get(_plan, self._bases.on(arrays.device), direction, items, len(fields))
        source, target = (None, spectra) if direction == FORWARD else (spectra, None)
        arrays.execute(plan, source, target, Extras(tuple(fields), parts=items))

    @untraced
    def forward(self, f: Array) -> Array:
        """The spectrum of a scalar field, or of a vector's z component."""
        arrays, (f,) = gather(self._device, f)
        batch = batch_of(f, self._field, "f")
        spectrum = arrays.empty(batch + self._spectrum, self._complex)
        self._run(arrays, FORWARD, [self._dense_reals(arrays, f, "f")], spectrum, batch)
        return spectrum

    @untraced
    def backward(self, g: Array) -> Array:
        """The scalar field with the spectrum g."""
        arrays, (g,) = gather(self._device, g)
        batch = batch_of(g, self._spectrum, "g")
        field = arrays.empty(batch + self._field, self._real)
        self._run(arrays, BACKWARD, [field], arrays.dense(g, self._complex), batch)
        return field

    @untraced
    def forward_vector(self, fr: Array, ft: Array) -> tuple[Array, Array]:
        """The spectra of F+ = (Fr - i Ft) / 2 and F- = (Fr + i Ft) / 2."""
        arrays, (fr, ft) = gather(self._device, fr, ft)
        batch = _common_batch(self._field, fr=fr, ft=ft)
        fields = [self._dense_reals(arrays, fr, "fr"), self._dense_reals(arrays, ft, "ft")]
        spectra = arrays.empty((*batch, 2, *self._spectrum), self._complex)
        self._run(arrays, FORWARD, fields, spectra, batch)
        plus, minus = (arrays.dense(spectra[..., i, :, :, :], self._complex) for i in range(2))
        return plus, minus

    @untraced
    def backward_vector(self, plus: Array, minus: Array) -> tuple[Array, Array]:
        """The radial and azimuthal fields whose F+ and F- have these spectra."""
        arrays, (plus, minus) = gather(self._device, plus, minus)
        batch = _common_batch(self._spectrum, plus=plus, minus=minus)
        spectra = arrays.stack([arrays.dense(g, self._complex) for g in (plus, minus)], len(batch))
        fr, ft = (arrays.empty(batch + self._field, self._real) for _ in range(2))
        self._run(arrays, BACKWARD, [fr, ft], arrays.dense(spectra, self._complex), batch)
        return fr, ft
