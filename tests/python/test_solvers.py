"""convolve, pme, planewave and rz: their definitions, known values and refusals."""

import pickle

import numpy as np
import pytest
import references
import wefft
from references import assert_close, random

CELL = np.array([[2, 0, 0], [0.3, 2.2, 0], [0.5, -0.4, 2.5]])


def test_convolution_at_its_edges():
    assert_close(wefft.convolve(2, 3.5), np.float64(7))
    assert wefft.convolve([], [1, 2]).shape == (0,)
    assert_close(wefft.convolve([1, 2, 3], [0, 1], "circular"), np.float64([3, 1, 2]))
    with pytest.raises(ValueError, match="mode"):
        wefft.convolve([1], [1], "wrap")
    with pytest.raises(ValueError, match="dimensionality"):
        wefft.convolve([[1]], [1])


@pytest.mark.parametrize("shape", [(5, 6, 9), (5, 5, 10), (16, 12, 28), (9, 7, 23)])
@pytest.mark.parametrize(("order", "dtype"), [(4, np.float32), (5, np.float64)])
def test_pme(shape, order, dtype):
    grid = np.asfortranarray(random(shape, np.float32))
    solve = pickle.loads(pickle.dumps(wefft.pme.Solver(shape, order, dtype)))
    for cell in (CELL, 1.1 * CELL[::-1]):
        wanted = references.pme(grid, cell, 3, 2, order)
        for got, one in zip(solve(grid, cell.tolist(), 3, 2), wanted, strict=True):
            assert_close(got, one, dtype, 200)


def test_pme_with_no_prefactor():
    grid = random((4, 5, 6))
    potential, energy, _ = wefft.pme.Solver(grid.shape)(grid, CELL, 3, prefactor=0)
    assert_close(potential, np.full(grid.shape, grid.sum()), np.float32)
    assert energy == 0


def test_pme_refusals():
    solve, grid = wefft.pme.Solver((4, 4, 4)), np.ones((4, 4, 4))
    for call, error, text in [
        (lambda: wefft.pme.Solver((4, 4)), ValueError, "3 axes"),
        (lambda: wefft.pme.Solver((4, 0, 4)), ValueError, r"shape\[1\]"),
        (lambda: wefft.pme.Solver((4, 4, 4), 0), ValueError, "order"),
        (lambda: wefft.pme.Solver((4, 4, 4), 13), ValueError, "order"),
        (lambda: wefft.pme.Solver((4, 4, 4), dtype=int), TypeError, "dtype"),
        (lambda: wefft.pme.Solver((4, 4, 4), device="hip:99"), RuntimeError, "(?i)hip"),
        (lambda: solve(grid[1:], CELL, 3), ValueError, "shape"),
        (lambda: solve(1j * grid, CELL, 3), TypeError, "real"),
        (lambda: solve(grid, CELL[0], 3), ValueError, "cell"),
        (lambda: solve(grid, np.ones((3, 3)), 3), ValueError, "cell"),
        (lambda: solve(grid, CELL, -1), ValueError, "beta"),
    ]:
        with pytest.raises(error, match=text):
            call()


@pytest.mark.parametrize("shape", [(12, 9, 10), (5, 7), (11,)])
@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
@pytest.mark.parametrize("batch", [(), (2, 3), (0,)])
@pytest.mark.parametrize("cells", ["sphere", "half", "all", "none"])
def test_plane_waves(shape, dtype, batch, cells):
    index, opposite = references.sphere(shape, 100 if cells == "all" else 2)
    kept = {"half": index <= opposite, "none": index < 0}.get(cells, ...)
    index, mirror = index[kept], opposite[kept] if cells == "half" else None
    basis = pickle.loads(pickle.dumps(wefft.planewave.Basis(shape, index, mirror, dtype)))
    c = random((*batch, 2 * index.size), dtype)[..., ::2]
    grid = references.to_grid(shape, index, c, mirror)
    assert_close(basis.to_grid(c), grid, dtype)
    assert_close(basis.to_grid(c, real=True), grid.real, c.real.dtype)
    for v in (random(shape, np.float32), random(shape, np.complex64), random(grid.shape, "f")):
        assert_close(basis.to_coefficients(v), references.to_coefficients(shape, index, v), dtype)
        wanted = references.to_coefficients(shape, index, v * grid)
        assert_close(basis.apply_potential(c, v), wanted, dtype)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", ">i4", "u4", "i8", "u8"])
def test_indices_of_any_integer_type(dtype):
    index, grid = np.array([5, 0, 7, 0, 100, 0], dtype)[::2], random((6, 6, 6))
    basis = wefft.planewave.Basis(grid.shape, index)
    wanted = references.to_coefficients(grid.shape, index, grid)
    index[:] = 1
    assert_close(basis.to_coefficients(grid), wanted)


def test_hartree_energy_of_a_gaussian():
    n, side, width = 48, 10, 0.5
    x, g = np.meshgrid(*[np.fft.fftfreq(n, 1 / side)] * 3), np.fft.fftfreq(n, side / n) * 2 * np.pi
    density = np.exp(-sum(d**2 for d in x) / (2 * width**2)) / (2 * np.pi * width**2) ** 1.5
    square = sum(d**2 for d in np.meshgrid(g, g, g)).ravel()[1:]
    c = wefft.planewave.Basis((n, n, n), range(1, n**3)).to_coefficients(density)
    assert 2 * np.pi * side**3 * (abs(c) ** 2 / square).sum() == pytest.approx(
        0.4238955059005, 1e-11
    )


def test_plane_wave_refusals():
    def basis(*args):
        return wefft.planewave.Basis((4, 4, 4), *args)

    for call, error, text in [
        (lambda: basis([0, 64]), ValueError, r"index\[1\] is 64"),
        (lambda: basis([-1]), ValueError, r"index\[0\] is -1"),
        (lambda: basis([2**32 + 1]), ValueError, "4294967297"),
        (lambda: basis([1], np.uint64([2**63 + 1])), ValueError, "mirror"),
        (lambda: basis([1], [2, 3]), ValueError, "mirror"),
        (lambda: basis([1.0]), TypeError, "integers"),
        (lambda: basis([[1]]), ValueError, "one axis"),
        (lambda: basis([1, 1]).to_grid([1, 2]), ValueError, "two values"),
        (lambda: basis([1]).to_grid([1, 2]), ValueError, "shape"),
        (lambda: basis([1]).to_coefficients(np.ones((4, 4))), ValueError, "shape"),
        (lambda: basis([1]).apply_potential([1], np.ones((4, 4, 5))), ValueError, "shape"),
    ]:
        with pytest.raises(error, match=text):
            call()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("modes", "batch"), [(1, ()), (3, ()), (2, (5, 7)), (2, (0,))])
def test_rz(dtype, modes, batch):
    nr, nz, radius, paired = 12, 5, 0.7, np.promote_types(dtype, "F")
    rz = pickle.loads(pickle.dumps(wefft.rz.Transform(nr, nz, radius, modes, dtype)))
    assert_close(rz.kr, [references.bessel_zeros(m, nr) / radius for m in range(modes)], float, 100)
    fr, ft = random((2, *batch, 2 * modes - 1, nz, nr), np.float32)[..., ::-1]
    plus, minus = random((2, *batch, modes, nz, nr), np.complex64)
    scalar = references.rz_forward(references.modes_of(fr), radius)
    spectra = scalar, *references.rz_forward_vector(fr, ft, radius)
    for got, wanted in zip([rz.forward(fr), *rz.forward_vector(fr, ft)], spectra, strict=True):
        assert_close(got, wanted, paired, 1000)
    scalar = references.planes_of(references.rz_backward(plus, radius))
    fields = scalar, *references.rz_backward_vector(plus, minus, radius)
    for got, wanted in zip(
        [rz.backward(plus), *rz.backward_vector(plus, minus)], fields, strict=True
    ):
        assert_close(got, wanted, dtype, 1000)


def test_hankel_transform_of_a_gaussian():
    rz, w = wefft.rz.Transform(64, 1, 1, 1), 0.15
    field = np.exp(-(((np.arange(64) + 0.5) / 64 / w) ** 2))
    wanted = np.pi * w**2 * np.exp(-((rz.kr * w) ** 2) / 4)
    assert_close(rz.forward([[field]])[0], wanted, complex, 100)


def test_rz_refusals():
    rz, field = wefft.rz.Transform(4, 2, 1, 2), np.ones((3, 2, 4))
    for call, error, text in [
        (lambda: wefft.rz.Transform(0, 2, 1, 1), ValueError, "nr"),
        (lambda: wefft.rz.Transform(4, 2, -1, 1), ValueError, "radius"),
        (lambda: wefft.rz.Transform(64, 2, 1, 12, np.float32), ValueError, "condition"),
        (lambda: rz.forward(field[1:]), ValueError, "shape"),
        (lambda: rz.forward(1j * field), TypeError, "real"),
        (lambda: rz.backward(field), ValueError, "shape"),
        (lambda: rz.forward_vector(field, field[None]), ValueError, "same shape"),
    ]:
        with pytest.raises(error, match=text):
            call()
