"""`wefft transform` against scipy.fft, and on files that are not what they should be."""

import io
import os
import resource
from pathlib import Path

import numpy as np
import pytest
import scipy.fft

FLAGS = {"fftn": [], "ifftn": ["--inverse"], "rfftn": ["--real"], "irfftn": ["--inverse", "--real"]}
REAL_TYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]
WATER_GRID = Path(__file__).resolve().parents[3] / "shared" / "data" / "water_charge_grid.npy"


def sample(shape, dtype="f8"):
    rng = np.random.default_rng(1)
    native = np.dtype(dtype).newbyteorder("=")
    if native.kind in "iu":
        limits = np.iinfo(native)
        values = rng.integers(limits.min, limits.max, shape, dtype=native, endpoint=True)
    elif native.kind == "b":
        values = rng.random(shape) < 0.5
    elif native.kind == "c":
        values = rng.normal(size=shape) + 1j * rng.normal(size=shape)
    else:
        values = rng.normal(size=shape)
    return np.asarray(values).astype(dtype)


def sample_for(function, shape):
    return sample(shape, "f8" if function == "rfftn" else "c16")


def npy_bytes(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version=version)
    return stream.getvalue()


def header_only(shape):
    stream = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(stream, header)
    return stream.getvalue()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def assert_matches_scipy(result, array, function, **arguments):
    """The type is SciPy's. The values are SciPy's in long double, within the accuracy bound."""
    transform = getattr(scipy.fft, function)
    array = array.astype(array.dtype.newbyteorder("="))
    expected = transform(array, **arguments)
    assert (result.dtype, result.shape) == (expected.dtype, expected.shape)
    exact = transform(array.astype(np.result_type(array, np.longdouble)), **arguments)
    roundoff = np.finfo(result.dtype).eps / 2
    bound = 3 * roundoff * np.sqrt(np.log2(max(2, array.size, result.size)))
    assert np.linalg.norm(result - exact) <= bound * np.linalg.norm(exact)


@pytest.fixture
def compare(wefft, folder):
    def run(array, function, axes=None, norm=None, length=None, version=None, device="cpu"):
        (folder / "in.npy").write_bytes(npy_bytes(array, version))
        flags = [*FLAGS[function], "--device", device]
        arguments = {"axes": axes, "norm": norm}
        if axes is not None:
            flags += ["--axes", ",".join(map(str, axes))]
        if norm is not None:
            flags += ["--norm", norm]
        if length is not None:
            flags += ["--length", length]
            axes = axes or range(array.ndim)
            arguments.update(axes=axes, s=[array.shape[axis] for axis in axes[:-1]] + [length])
        wefft.output("transform", "in.npy", "out.npy", *flags)
        result = np.load("out.npy")
        assert_matches_scipy(result, array, function, **arguments)
        return result

    return run


@pytest.fixture
def refusal(wefft, folder):
    """The message for an input that is refused; nothing may be left behind."""

    def run(contents, *flags, **options):
        (folder / "in.npy").write_bytes(contents)
        message = wefft.error("transform", "in.npy", "out.npy", "--device=cpu", *flags, **options)
        assert os.listdir(folder) == ["in.npy"]
        return message

    return run


@pytest.mark.parametrize("function", FLAGS)
@pytest.mark.parametrize("norm", [None, "backward", "ortho", "forward"])
def test_norms(compare, function, norm):
    compare(sample_for(function, (6, 5, 17)), function, norm=norm)


@pytest.mark.parametrize("function", FLAGS)
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("axes", [None, [1], [0, 2], [2, 0], [-1, -3], [3, 1, 0]])
def test_axes_in_either_order(compare, function, order, axes):
    compare(np.asarray(sample_for(function, (6, 5, 4, 7)), order=order), function, axes=axes)


@pytest.mark.parametrize("byte_order", "<>")
@pytest.mark.parametrize("dtype", [*REAL_TYPES, "c8", "c16"])
def test_types(compare, byte_order, dtype):
    array = sample((9, 10), byte_order + dtype)
    for function in FLAGS if dtype in REAL_TYPES else ("fftn", "ifftn", "irfftn"):
        compare(array, function)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_header_versions(compare, version):
    compare(sample(30), "fftn", version=version)


@pytest.mark.parametrize("function", FLAGS)
@pytest.mark.parametrize("present", range(1, 13))
def test_cropping_and_padding(compare, function, present):
    for length in range(1, 13):
        compare(sample_for(function, (16, present)), function, length=length)


@pytest.mark.parametrize("function", FLAGS)
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("length", [3, 14])
def test_length_of_a_middle_axis(compare, function, order, length):
    array = np.asarray(sample_for(function, (4, 6, 5)), order=order)
    compare(array, function, axes=[2, 1], length=length, norm="ortho")


@pytest.mark.parametrize("function", FLAGS)
@pytest.mark.parametrize("shape", [(1,), (12, 1), (1, 12), (1,) * 20 + (9, 1, 4), (2,) * 8])
def test_unit_axes_and_high_ranks(compare, function, shape):
    compare(sample_for(function, shape), function)


@pytest.mark.parametrize("function", FLAGS)
def test_empty_arrays(compare, refusal, function):
    assert "axis 0 has length 0" in refusal(npy_bytes(np.zeros((0, 4))), *FLAGS[function])
    compare(np.zeros((0, 4)), function, axes=[1])
    compare(np.zeros((3, 0)), function, length=4)


def test_an_array_without_axes_is_unchanged(wefft, refusal):
    scalar = np.array(7, "i2")
    assert "needs an axis" in refusal(npy_bytes(scalar), "--real")
    wefft.output("transform", "in.npy", "out.npy", "--device=cpu")
    np.testing.assert_array_equal(np.load("out.npy"), scipy.fft.fftn(scalar), strict=True)


def test_a_file_of_several_chunks(compare):
    compare(sample((2100, 1024), "f8"), "rfftn", axes=[1])


@pytest.mark.parametrize("device", ["cpu", "opencl"])
def test_water_charge_grid(wefft, compare, device):
    if not WATER_GRID.exists():
        pytest.skip(f"{WATER_GRID} is not there")
    if device == "opencl" and "opencl:0" not in wefft.output("devices"):
        pytest.skip("there is no OpenCL device")
    spectrum = compare(np.load(WATER_GRID), "rfftn", device=device)
    assert spectrum[1, 2, 3] == pytest.approx(-3.726122 + 1.211562j, abs=1e-5)


def test_pipes(wefft):
    array = sample((5, 8))
    arguments = ["transform", "/dev/stdin", "/dev/stdout", "--device=cpu"]
    result = wefft.run(*arguments, input=npy_bytes(array))
    assert_matches_scipy(np.load(io.BytesIO(result.stdout)), array, "fftn")
    assert "truncated" in wefft.error(*arguments, input=npy_bytes(array)[:-1])
    assert "oversized" in wefft.error(*arguments, input=npy_bytes(array) + b"x")


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "empty"),
        (b"1.0, 2.0, 3.0\n", "not an .npy file"),
        (b"PK\x03\x04\x2d\x00\x00\x00", ".npz"),
        (b"\x93NUMPY\x04\x00\x00\x00\x00\x00", "version 4.0"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "oversized: the header"),
        (npy_bytes(sample(8))[:50], "truncated: the file ends inside its header"),
        (npy_bytes(sample(8))[:-3], "truncated: the header describes 64 bytes"),
        (npy_bytes(sample(8)) + b"more", "oversized: the header describes 64 bytes"),
        (header_only((10**6, 10**6)), "truncated: the header describes 8000000000000 bytes"),
        (header_only((2**40, 2**40)), "overflows"),
        (header_only((0, 2**40, 2**40)), "overflows"),
        (npy_bytes(np.array(["a"])), "strings"),
        (npy_bytes(np.array([None])), "objects"),
        (npy_bytes(np.zeros(2, "M8[s]")), "dates"),
        (npy_bytes(np.zeros(2, "f4,f4")), "structured"),
        (npy_bytes(np.zeros(2, np.longdouble)), "long double"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files(refusal, contents, cause):
    message = refusal(contents)
    assert cause in message
    assert "in.npy" in message


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--real"], "needs a real array"),
        (["--axes", "2"], "out of range"),
        (["--axes", "-3"], "out of range"),
        (["--axes", "1,-1"], "twice"),
        (["--length", 2**50], "memory"),
        (["--length", 2**62], "overflows"),
        (["--device", "cuda:63"], "cuda"),
    ],
)
def test_bad_requests(refusal, flags, cause):
    assert cause in refusal(npy_bytes(sample((3, 4), "c8")), *flags).lower()


def test_a_claim_in_a_pipe_takes_no_memory(wefft):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (2**28, 2**28))

    arguments = ["transform", "/dev/stdin", "/dev/stdout", "--device=cpu"]
    assert "truncated" in wefft.error(
        *arguments, input=header_only((2**26,)), preexec_fn=limit_memory
    )


def test_missing_files_and_folders(wefft, folder):
    assert "in.npy: cannot open: No such file" in wefft.error("transform", "in.npy", "out.npy")
    assert "Is a directory" in wefft.error("transform", folder, "out.npy")
    np.save("in.npy", sample(4))
    assert "no/out.npy: cannot write" in wefft.error("transform", "in.npy", "no/out.npy")
    assert "Is a directory" in wefft.error("transform", "in.npy", folder)


def test_an_old_output_survives_a_failed_write(wefft, folder):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    np.save("in.npy", sample(1000))
    (folder / "out.npy").write_text("old")
    arguments = ["transform", "in.npy", "out.npy", "--device=cpu"]
    assert "File too large" in wefft.error(*arguments, preexec_fn=limit_file_size)
    assert (folder / "out.npy").read_text() == "old"
    assert sorted(os.listdir(folder)) == ["in.npy", "out.npy"]


def test_the_output_may_be_a_link_to_the_input(wefft, folder):
    array = sample(12)
    np.save("in.npy", array)
    (folder / "in.npy").chmod(0o640)
    (folder / "out.npy").symlink_to("in.npy")
    wefft.output("transform", "in.npy", "out.npy", "--device=cpu")
    assert_matches_scipy(np.load("in.npy"), array, "fftn")
    assert (folder / "out.npy").is_symlink()
    assert (folder / "in.npy").stat().st_mode & 0o777 == 0o640
