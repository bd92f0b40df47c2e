"""The cylindrical transforms' wavenumbers against SciPy, the example's file, and the race."""

import ctypes
import json
import os
import subprocess

import numpy as np
import pytest
from scipy import special


class Grid(ctypes.Structure):
    _fields_ = [
        ("size", ctypes.c_size_t),
        ("precision", ctypes.c_int),
        ("modes", ctypes.c_int),
        ("nr", ctypes.c_int64),
        ("nz", ctypes.c_int64),
        ("radius", ctypes.c_double),
        ("dz", ctypes.c_double),
    ]


def wavenumbers(modes, nr, nz, radius, dz):
    grid = Grid(ctypes.sizeof(Grid), 1, modes, nr, nz, radius, dz)
    kr, kz = np.full((modes, nr), np.nan), np.full(nz, np.nan)
    library = ctypes.CDLL(os.environ["LIBWEFFT"])
    assert library.wefft_rz_wavenumbers(ctypes.byref(grid), kr.ctypes, kz.ctypes) == 0
    return kr, kz


def bench(*words):
    command = [os.environ["WEFFT"], "bench", "--device", "cpu", *words]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_bessel_zeros():
    kr, _ = wavenumbers(9, 2048, 1, 1, 0)
    for mode in range(9):
        zeros = special.jn_zeros(mode, 2048)
        expected = np.r_[0, zeros[:-1]] if mode else zeros
        np.testing.assert_allclose(kr[mode], expected, rtol=1e-14, atol=0)


@pytest.mark.parametrize("nz", [1, 6, 7])
def test_units(nz):
    kr, kz = wavenumbers(1, 3, nz, 2e-5, 3e-7)
    np.testing.assert_allclose(kr[0], special.jn_zeros(0, 3) / 2e-5, rtol=1e-14)
    np.testing.assert_allclose(kz, 2 * np.pi * np.fft.fftfreq(nz, 3e-7), rtol=1e-14)


def test_the_example_writes_a_pulse_that_spreads(tmp_path):
    path = tmp_path / "pulse.npy"
    subprocess.run([os.environ["RZ_PSATD"], "cpu", "2", path], check=True)
    ex = np.load(path)
    assert ex.shape == (3, 160, 64)
    r, z = (np.arange(64) + 0.5) / 2, np.arange(160)[:, None] / 4 - 20
    at_focus = np.exp(-((r / 4) ** 2) - (z / 5) ** 2) * np.cos(2 * np.pi * z)
    np.testing.assert_allclose(ex[0], at_focus, rtol=0, atol=1e-6)
    peaks = abs(ex).max(axis=(1, 2))
    assert peaks[0] > peaks[1] > peaks[2] > 0.4


def test_the_race_checks_and_reports(tmp_path):
    path = tmp_path / "rz.json"
    result = bench("rz:f64:24x20", "rz:f64:5x3", "--json", path)
    assert result.returncode == 0, result.stderr
    rows = json.loads(path.read_text())["rz"]
    assert [(row["nr"], row["nz"]) for row in rows] == [(24, 20), (5, 3)]
    assert all(row["wefft_seconds"] > 0 for row in rows)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["rz:f32:8x8"], "is not rz:f64:NRxNZ"),
        (["rz:f64:0x8"], "is not rz:f64:NRxNZ"),
        (["rz:f64:8x8", "c2c:f32:8"], "a table of its own"),
    ],
)
def test_the_race_refuses(words, cause):
    result = bench(*words)
    assert result.returncode != 0
    assert cause in result.stderr
