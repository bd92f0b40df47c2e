"""What the solvers compute, written plainly with NumPy and SciPy, and how results are compared."""

import numpy as np
import scipy.special


def random(shape, dtype=np.float64, seed=0):
    generator = np.random.default_rng(seed)
    values = generator.standard_normal(shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * generator.standard_normal(shape)
    return np.asarray(values * (1 if np.dtype(dtype).kind in "fc" else 5)).astype(dtype)


def assert_close(got, wanted, dtype=None, roundoffs=30, scale=0):
    """The same shape and type, and no error above so many roundoffs of the peak, or of `scale`.

    Returns the error as a share of that bound.
    """
    got, wanted = np.asarray(got), np.asarray(wanted)
    assert got.shape == wanted.shape, f"the shape is {got.shape}, not {wanted.shape}"
    dtype = np.dtype(dtype or wanted.dtype)
    assert got.dtype == dtype, f"the type is {got.dtype}, not {dtype}"
    error = np.abs(got - wanted).max(initial=0)
    bound = roundoffs * np.finfo(dtype).eps / 2 * np.abs(wanted).max(initial=scale)
    assert error <= bound, f"the error is {error:.3g}, and the bound {bound:.3g}"
    return error / bound if error else 0


def circular_convolution(a, kernel):
    axes = tuple(range(a.ndim))
    return sum(kernel[tap] * np.roll(a, tap, axes) for tap in np.ndindex(kernel.shape))


def spline_moduli(n, order):
    values = np.array([0.0, 1.0, 0.0])
    for p in range(3, order + 1):
        j = np.arange(p + 1)
        values = (j * np.append(values, 0) + (p - j) * np.append(0, values)) / (p - 1)
    waves = np.exp(2j * np.pi * np.outer(np.arange(n), np.arange(order + 1)) / n)
    moduli = np.abs(waves @ values) ** 2
    if order % 2 and n % 2 == 0:
        moduli[n // 2] = (moduli[n // 2 - 1] + moduli[(n // 2 + 1) % n]) / 2
    return moduli


def pme(grid, cell, beta, prefactor, order):
    nx, ny, nz = grid.shape
    steps = [np.fft.fftfreq(nx, 1 / nx), np.fft.fftfreq(ny, 1 / ny), np.arange(nz // 2 + 1)]
    m = np.stack(np.meshgrid(*steps, indexing="ij"), -1) @ np.linalg.inv(cell).T
    square = (m**2).sum(-1)
    square[0, 0, 0] = 1
    bx, by, bz = (spline_moduli(n, order) for n in grid.shape)
    moduli = np.einsum("x,y,z->xyz", bx, by, bz[: nz // 2 + 1])
    volume = abs(np.linalg.det(cell))
    green = prefactor * np.exp(-(np.pi**2) * square / beta**2) / (np.pi * volume * square * moduli)
    green[0, 0, 0] = 1
    spectrum = np.fft.rfftn(grid.astype(np.float64))
    e = np.where((steps[2] == 0) | (2 * steps[2] == nz), 1, 2) * green * np.abs(spectrum) ** 2
    e[0, 0, 0] = 0
    stress = np.einsum("xyz,xyza,xyzb->ab", 2 * e * (np.pi**2 / beta**2 + 1 / square), m, m)
    potential = np.fft.irfftn(green * spectrum, grid.shape, (0, 1, 2), norm="forward")
    return potential, e.sum() / 2, (stress - e.sum() * np.eye(3)) / 4


def sphere(shape, radius):
    """The flat offsets of the waves within a radius, shortest first, and of their opposites."""
    waves = np.meshgrid(*(np.fft.fftfreq(n, 1 / n).astype(int) for n in shape), indexing="ij")
    square = sum(wave**2 for wave in waves).ravel()
    index = np.argsort(square, kind="stable")[: np.count_nonzero(square <= radius**2)]
    return index, np.ravel_multi_index([-wave.ravel()[index] for wave in waves], shape, "wrap")


def to_coefficients(shape, index, grid):
    cube = np.fft.fftn(grid.astype(complex), axes=range(-len(shape), 0), norm="forward")
    return cube.reshape(*cube.shape[: -len(shape)], np.prod(shape))[..., index]


def to_grid(shape, index, c, mirror=None):
    cube = np.zeros((*c.shape[:-1], np.prod(shape)), complex)
    cube[..., index] = c
    if mirror is not None:
        cube[..., mirror] = c.conj()
    cube = cube.reshape(*c.shape[:-1], *shape)
    return np.fft.ifftn(cube, axes=range(-len(shape), 0), norm="forward")


def bessel_zeros(m, n):
    return (
        scipy.special.jn_zeros(0, n) if m == 0 else np.append(0, scipy.special.jn_zeros(m, n - 1))
    )


def synthesis_matrix(m, p, n, radius):
    r, alpha, first = (np.arange(n) + 0.5) * radius / n, bessel_zeros(m, n), min(m, 1)
    area = np.pi * radius**2
    matrix = np.zeros((n, n))
    norms = area * scipy.special.jv(p + 1 if p == m else p, alpha[first:]) ** 2
    matrix[:, first:] = scipy.special.jv(p, np.outer(r, alpha[first:]) / radius) / norms
    if m and p == m - 1:
        matrix[:, 0] = (r / radius) ** (m - 1) / area
    return matrix


def modes_of(field):
    higher = field[..., 1::2, :, :] + 1j * field[..., 2::2, :, :]
    return np.concatenate([field[..., :1, :, :], higher], -3).astype(complex)


def planes_of(modes):
    parts = [part(mode) for mode in np.moveaxis(modes, -3, 0) for part in (np.real, np.imag)]
    return np.stack(parts[:1] + parts[2:], -3)


def along_r(modes, radius, step, invert):
    count, _, n = modes.shape[-3:]
    matrices = np.stack([synthesis_matrix(m, m + step, n, radius) for m in range(count)])
    return modes @ (np.linalg.pinv(matrices) if invert else matrices).transpose(0, 2, 1)


def rz_forward(modes, radius, step=0):
    return np.fft.fft(along_r(modes, radius, step, True), axis=-2, norm="forward")


def rz_backward(spectrum, radius, step=0):
    return along_r(
        np.fft.ifft(spectrum.astype(complex), axis=-2, norm="forward"), radius, step, False
    )


def rz_forward_vector(fr, ft, radius):
    fr, ft = modes_of(fr), modes_of(ft)
    return rz_forward((fr - 1j * ft) / 2, radius, 1), rz_forward((fr + 1j * ft) / 2, radius, -1)


def rz_backward_vector(plus, minus, radius):
    plus, minus = rz_backward(plus, radius, 1), rz_backward(minus, radius, -1)
    return planes_of(plus + minus), planes_of(1j * (plus - minus))
