"""Random shapes, layouts, types and arguments give SciPy's results, or its type of exception."""

import inspect
import warnings

import numpy as np
import pytest
import references
import scipy.fft
import scipy.signal
import wefft
from hypothesis import given
from hypothesis import strategies as st
from references import assert_close, random

FOURIER = [base + end for base in ("fft", "rfft", "hfft") for end in ("", "2", "n")]
TRANSFORMS = [i + name for i in ("", "i") for name in (*FOURIER, "dct", "dctn", "dst", "dstn")]
DTYPES = ["f4", "f8", "c8", "c16", "f2", "i1", "u2", "i8", "?", ">f4", ">f8", ">c16", ">i4"]
LENGTHS = st.integers(1, 9) | st.sampled_from([1, 2, 16, 17, 30, 37])


@st.composite
def laid_out(draw, x, may_broadcast=True):
    """An array like x, with its axes in any order, any steps, and at any byte."""
    order = draw(st.permutations(range(x.ndim)))
    steps = [draw(st.sampled_from([1, 1, -1, 2, -3])) for _ in order]
    shape = [x.shape[axis] * abs(step) for axis, step in zip(order, steps, strict=True)]
    offset, gap = draw(st.sampled_from([(0, 0), (0, 0), (0, 0), (1, 0), (4, 0), (8, 0), (0, 8)]))
    record = np.dtype({"names": ["x"], "formats": [x.dtype], "itemsize": x.itemsize + gap})
    memory = np.full(int(np.prod(shape)) * record.itemsize + offset, 0x7F, np.uint8)
    view = np.ndarray(shape, record, memory, offset)["x"]
    view = view[(*(slice(None, None, step) for step in steps), ...)].transpose(np.argsort(order))
    view[...] = x
    if may_broadcast and draw(st.integers(0, 5)) == 5:
        kept = [slice(draw(st.sampled_from([1, None]))) for _ in order]
        view = np.broadcast_to(view[(*kept, ...)], x.shape)
    return view


@st.composite
def arrays(draw, shapes):
    x = random(draw(shapes), draw(st.sampled_from(DTYPES)), draw(st.integers(0, 9)))
    return draw(laid_out(x))


@st.composite
def calls(draw, valid):
    name = draw(st.sampled_from(TRANSFORMS))
    parameters = inspect.signature(getattr(scipy.fft, name)).parameters
    shapes = st.lists(LENGTHS, min_size=2 if name[-1] == "2" else 1, max_size=3)
    x = draw(arrays(shapes if valid else st.lists(st.integers(0, 3), max_size=3)))
    if valid and x.dtype.kind == "c" and name.startswith(("rfft", "ihfft")):
        x = x.imag
    axis = st.integers(-x.ndim, x.ndim - 1) if valid else st.integers(-4, 3)
    length = LENGTHS if valid else st.integers(-2, 3)
    options = {
        "norm": st.sampled_from([None, "backward", "ortho", "forward"]),
        "workers": st.sampled_from([None, 1, 2, -1]),
        "overwrite_x": st.booleans(),
        "type": st.integers(1, 4),
        "orthogonalize": st.none() | st.booleans(),
        "axis": axis,
        "n": length,
    }
    kwargs = draw(
        st.fixed_dictionaries({}, optional={k: v for k, v in options.items() if k in parameters})
    )
    if "axes" in parameters:
        unique = (lambda a: a % x.ndim) if valid else None
        axes = draw(st.lists(axis, min_size=int(valid), max_size=3, unique_by=unique))
        count = len(axes) if valid else draw(st.integers(0, 3))
        s = draw(st.lists(length | st.just(-1), min_size=count, max_size=count))
        kwargs |= draw(st.sampled_from([{}, {"axes": axes}, {"s": s}, {"axes": axes, "s": s}]))
    return name, x, kwargs


def outcome(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except Exception as error:
        return error


def compare(name, x, kwargs, out=None):
    before = x.copy()
    wanted = outcome(getattr(scipy.fft, name), x.copy(), **kwargs)
    if isinstance(wanted, Exception):
        with pytest.raises(type(wanted)):
            getattr(wefft.fft, name)(x, **kwargs)
        return
    out = out(wanted) if out else None
    got = getattr(wefft.fft, name)(x, **kwargs, out=out)
    if wanted.dtype.kind in "fc" and wanted.dtype.isnative:
        assert_close(got, wanted)
    else:
        assert np.array_equal(got, wanted)
    assert out is None or got is out
    if not (kwargs.get("overwrite_x") and x.flags.writeable):
        assert np.array_equal(x, before)


@given(calls(valid=True))
def test_transforms(call):
    compare(*call)


@given(calls(valid=True), st.data())
def test_outputs_with_any_layout(call, data):
    compare(*call, lambda wanted: data.draw(laid_out(np.zeros_like(wanted), may_broadcast=False)))


@given(calls(valid=False))
def test_doubtful_arguments(call):
    compare(*call)


@given(st.data(), st.integers(1, 3), st.sampled_from(["full", "same", "valid", "circular"]))
def test_convolution(data, rank, mode):
    shapes = st.lists(st.integers(1, 12), min_size=rank, max_size=rank)
    a, kernel = data.draw(arrays(shapes)), data.draw(arrays(shapes))
    dtype = np.result_type(*(scipy.fft.dct(x).dtype for x in (a, kernel)))
    wide = [x.astype(np.promote_types(dtype, float)) for x in (a, kernel)]
    if mode != "circular":
        wanted = outcome(scipy.signal.convolve, *wide, mode, "direct")
    elif np.less(a.shape, kernel.shape).any():
        wanted = ValueError()
    else:
        wanted = references.circular_convolution(*wide)
    if isinstance(wanted, Exception):
        with pytest.raises(type(wanted)):
            wefft.convolve(a, kernel, mode)
    else:
        scale = np.linalg.norm(wide[0]) * np.linalg.norm(wide[1])
        assert_close(wefft.convolve(a, kernel, mode), wanted, dtype, roundoffs=10, scale=scale)


@given(st.integers(-1, 3000) | st.integers(0, 2**36), st.booleans())
def test_fast_lengths(target, real):
    for name in ("next_fast_len", "prev_fast_len"):
        got, wanted = (outcome(getattr(m, name), target, real) for m in (wefft.fft, scipy.fft))
        assert got == wanted if target >= 0 else type(got) is type(wanted)


@pytest.mark.parametrize("name", ["fht", "ifht"])
@pytest.mark.parametrize("dtype", ["f4", "f8", "i4"])
@pytest.mark.parametrize("n", [1, 2, 15, 16])
@pytest.mark.parametrize(
    ("mu", "offset", "bias"),
    [(0, 0, 0), (1.5, 0.3, -0.2), (-1, 0, 0), (0.5, 0, -1.5), (0.5, 0, 1.5)],
)
def test_hankel_transforms(name, dtype, n, mu, offset, bias):
    results, warned = [], []
    for module in (wefft.fft, scipy.fft):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            results.append(getattr(module, name)(random((2, n), dtype), 0.2, mu, offset, bias))
        warned.append([str(warning.message) for warning in caught])
    assert_close(*results, roundoffs=200)
    assert warned[0] == warned[1]
    arguments = 0.2, mu, offset, bias
    assert wefft.fft.fhtoffset(*arguments) == pytest.approx(scipy.fft.fhtoffset(*arguments), 1e-12)


@pytest.mark.parametrize("name", ["fftshift", "ifftshift"])
@pytest.mark.parametrize("axes", [None, 0, -1, (0, 1), (1, 1), np.int64(1)])
def test_shifts(name, axes):
    x = np.arange(20).reshape(4, 5).tolist()
    assert np.array_equal(getattr(wefft.fft, name)(x, axes), getattr(scipy.fft, name)(x, axes))


@pytest.mark.parametrize("name", ["fftfreq", "rfftfreq"])
def test_frequencies(name):
    for n in (1, 8, 9):
        assert np.array_equal(getattr(wefft.fft, name)(n, 0.1), getattr(scipy.fft, name)(n, 0.1))


@pytest.mark.parametrize("name", sorted(wefft.fft.__all__))
def test_signatures(name):
    ours, theirs = (inspect.signature(getattr(m, name)).parameters for m in (wefft.fft, scipy.fft))
    assert list(ours)[: len(theirs)] == list(theirs)
    assert [ours[key].default for key in theirs] == [p.default for p in theirs.values()]


def test_no_function_is_missing():
    assert {name for name in scipy.fft.__all__ if "backend" not in name} <= set(wefft.fft.__all__)


@pytest.mark.parametrize(
    ("name", "x", "kwargs"),
    [
        *[("fft", x, {}) for x in (1.0, [], None, ["a"], ["1"], [[1], [1, 2]], (True, False))],
        *[("fft", np.array(x, object), {}) for x in ([1, 2], [1, 2j])],
        *[("fft", x, {}) for x in (range(5), np.ma.array([1, 2]), memoryview(b"abc"))],
        *[("fft", [1, 2], {"n": n}) for n in (2.0, "a", True, np.int8(3), np.array(4), 2**62)],
        *[("fft", [1, 2], {"axis": axis}) for axis in (0.0, None, (0,), np.int8(0), 1)],
        *[("fft", [1, 2], {"workers": count}) for count in (0, 1.5, "a", -(10**6), 10**6)],
        *[("fft", [1, 2], {"norm": norm}) for norm in ("", "Ortho", 1, [])],
        *[
            ("fftn", [[1, 2]], {"s": s})
            for s in (3, 2.0, [2.0], "a", np.array([2, 3]), range(2, 4))
        ],
        *[("fftn", [[1, 2]], {"axes": axes}) for axes in (1, 1.0, [[0]], (0, -2), np.arange(2))],
        *[("dst", [1, 2], {"type": type}) for type in (0, 5, 2.0, "a", None, np.int8(3))],
        ("fft", [1, 2], {"plan": "plan"}),
        ("irfft2", [[1, 2]], {"plan": "plan"}),
        ("rfft", [1j], {}),
        ("dct", [1], {"type": 1}),
    ],
)
def test_odd_arguments(name, x, kwargs):
    got, wanted = (outcome(getattr(m, name), x, **kwargs) for m in (wefft.fft, scipy.fft))
    assert type(got) is type(wanted), got
    if not isinstance(wanted, Exception):
        assert_close(got, wanted)


@pytest.mark.parametrize("name", ["fftn", "rfftn", "irfftn", "dctn", "idstn"])
@pytest.mark.parametrize(
    ("shape", "axes"),
    [((3, *[2] * 8, 3), None), ((3, *[1] * 20, 2, 4), (-1, 0)), ((2,) * 15, (3, 1))],
)
def test_more_axes_than_a_plan_takes(name, shape, axes):
    x = random(shape, float if name == "rfftn" else complex).T
    compare(name, x, {"axes": axes, "norm": "ortho"}, np.empty_like)
