"""The `wefft-mpi` that the environment variable WEFFT_MPI names, against SciPy."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import scipy.fft

MPIRUN = Path(__file__).with_name("mpirun.sh")


def run(ranks, *arguments):
    command = [MPIRUN, str(ranks), os.environ["WEFFT_MPI"], *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)


def sample(shape, dtype, order="C"):
    generator = np.random.default_rng(1)
    values = 50 * generator.standard_normal(shape)
    if np.dtype(dtype).kind == "c":
        values = values + 50j * generator.standard_normal(shape)
    return np.asarray(values.astype(dtype), order=order)


@pytest.mark.parametrize(
    ("ranks", "array", "options", "expected"),
    [
        (3, sample((10, 7, 12), "c8"), [], scipy.fft.fftn),
        (5, sample((2, 3, 9000), "f8"), ["--real"], scipy.fft.rfftn),
        (2, sample((9, 1, 14), ">c16", "F"), ["--inverse"], scipy.fft.ifftn),
        (
            3,
            sample((6, 5, 4), "c16"),
            ["--inverse", "--real", "--length", 11],
            lambda x: scipy.fft.irfftn(x, s=(6, 5, 11)),
        ),
        (
            2,
            sample((8, 3, 5), "i2"),
            ["--real", "--axes", "2,0", "--length", 6, "--norm", "ortho"],
            lambda x: scipy.fft.rfftn(x, s=(5, 6), axes=(2, 0), norm="ortho"),
        ),
    ],
)
def test_transform(tmp_path, ranks, array, options, expected):
    source, target = tmp_path / "in.npy", tmp_path / "out.npy"
    np.save(source, array)
    result = run(ranks, "transform", source, target, "--device", "cpu", *options)
    assert result.returncode == 0, result.stderr
    found, exact = np.load(target), expected(array)
    assert (found.shape, found.dtype) == (exact.shape, exact.dtype)
    bound = 3 * np.finfo(exact.dtype).eps * np.sqrt(np.log2(exact.size))
    assert np.linalg.norm(found - exact) <= bound * np.linalg.norm(exact)
    assert sorted(tmp_path.iterdir()) == [source, target]


@pytest.mark.parametrize(
    ("cut", "target", "words"),
    [(8, "out.npy", "in.npy: truncated"), (0, "missing/out.npy", "out.npy: cannot write")],
)
def test_a_failure_is_told_once_and_leaves_no_file(tmp_path, cut, target, words):
    source = tmp_path / "in.npy"
    np.save(source, sample((4, 6), "f4"))
    os.truncate(source, source.stat().st_size - cut)
    result = run(3, "transform", source, tmp_path / target, "--device", "cpu")
    assert result.returncode == 1
    assert result.stderr.count(words) == 1
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize("options", [[], ["--transposed"]])
def test_bench_agrees_with_fftw(options):
    problems = ["c2c:f32:9x8x6,inplace", "r2c:f64:8x7x10", "c2r:f64:6x10x9"]
    result = run(2, "bench", *problems, "--device", "cpu", "--milliseconds", 0, *options)
    assert result.returncode == 0, result.stderr
    rows = [line.split() for line in result.stdout.splitlines()[3:]]
    assert [row[:2] for row in rows] == [[word, "1" if options else "2"] for word in problems]
    if "no FFTW-MPI" in result.stdout:
        pytest.skip("FFTW-MPI is not installed")
    assert all(float(row[-1]) > 0 and len(row) == 9 for row in rows)


def test_model():
    result = run(1, "model", "c2c:f32:1024x1024x1024", "--transposed", "--ranks", "4,4096")
    rows = [line.split()[:4] for line in result.stdout.splitlines()[1:]]
    # Of 8 GiB, a slab keeps a quarter of its box, and a pencil 1/64 in each of two exchanges.
    assert rows == [["4", "1", "2048.0", "1536.0"], ["4096", "2", "2.0", "3.9"]]
