"""Turns the arguments of scipy.fft's transforms into jobs, by SciPy's rules and with its errors."""

import functools
import math
import numbers
import operator
from typing import Any, NamedTuple

from ._layout import replaced
from ._types import (
    BACKWARD,
    C2R,
    COMPLEX,
    DCT1,
    DCT2,
    DCT3,
    DST1,
    DST2,
    DST3,
    R2C,
    R2R,
    REAL,
    DType,
    Ints,
)

_TRANSPOSED = {DCT2: DCT3, DCT3: DCT2, DST2: DST3, DST3: DST2}

# The ends of a line that weigh differently from its other points, and the kinds that have such
# ends in their input or in their output.
ENDS = {DCT1: (0, -1), DCT2: (0,), DCT3: (0,), DST2: (-1,), DST3: (-1,)}
_ENDS_IN = (DCT1, DCT3, DST3)
_ENDS_OUT = (DCT1, DCT2, DST2)


class Family(NamedTuple):
    """A transform, whatever its axes."""

    kind: int
    direction: int  # the exponent's sign; an inverse DCT or DST counts as backward
    first_r2r_kind: int = 0  # DCT1 or DST1


class Job(NamedTuple):
    """A transform of an array of some shape and type, with all its arguments resolved."""

    kind: int
    direction: int
    r2r_kind: int
    axes: Ints  # a real transform halves the last of them
    shape: Ints  # with the real length of that axis
    in_shape: Ints  # after cropping and padding
    out_shape: Ints
    in_dtype: DType
    out_dtype: DType
    is_padded: bool
    scale: float
    in_end_weight: float = 1  # multiplies ENDS, along each axis
    out_end_weight: float = 1

    def batched(self, count: int) -> "Job":
        """The same for so many arrays, along a new first axis."""
        return self._replace(
            axes=tuple(axis + 1 for axis in self.axes),
            shape=(count, *self.shape),
            in_shape=(count, *self.in_shape),
            out_shape=(count, *self.out_shape),
        )

    def adjoint(self) -> "Job":
        """The conjugate transpose, except for the weights of a half spectrum's bins."""
        return self._replace(
            kind={R2C: C2R, C2R: R2C}.get(self.kind, self.kind),
            direction=-self.direction,
            r2r_kind=_TRANSPOSED.get(self.r2r_kind, self.r2r_kind),
            in_shape=self.out_shape,
            out_shape=self.in_shape,
            in_dtype=self.out_dtype,
            out_dtype=self.in_dtype,
            in_end_weight=self.out_end_weight * (2 if self.r2r_kind in _ENDS_OUT else 1),
            out_end_weight=self.in_end_weight / (2 if self.r2r_kind in _ENDS_IN else 1),
        )


def integers(value: Any, name: str) -> Ints | None:
    if value is None:
        return None
    values: Any = [value] if isinstance(value, numbers.Number) else value
    try:
        return tuple(map(operator.index, values))
    except TypeError:
        raise ValueError(f"{name} must be a scalar or iterable of integers: {value!r}") from None


def cosine_options(type: Any, orthogonalize: Any) -> tuple[int, bool | None]:
    return operator.index(type), None if orthogonalize is None else bool(orthogonalize)


def _refuse_length(length: object) -> ValueError:
    return ValueError(f"invalid number of data points ({length}) specified")


def _scale(norm: str | None, direction: int, points: int) -> float:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f'Invalid norm value {norm!r}, should be "backward", "ortho" or "forward"')
    if norm == "ortho":
        return 1 / math.sqrt(points)
    return 1 / points if (norm == "forward") != (direction == BACKWARD) else 1


def _r2r_kind(family: Family, type: int) -> int:
    if not 1 <= operator.index(type) <= 4:
        name = "DCT" if family.first_r2r_kind == DCT1 else "DST"
        raise ValueError(f"invalid {name} type {type}: it must be 1, 2, 3 or 4")
    kind = family.first_r2r_kind + operator.index(type) - 1
    return _TRANSPOSED.get(kind, kind) if family.direction == BACKWARD else kind


def _with_cosines(job: Job, kind: int, norm: str | None, orthogonalize: bool | None) -> Job:
    periods = [2 * (job.shape[axis] + {DCT1: -1, DST1: 1}.get(kind, 0)) for axis in job.axes]
    if 0 in periods and 0 not in job.shape:
        raise RuntimeError("a DCT of type 1 needs at least 2 points")
    if orthogonalize is None or job.in_dtype.kind == "c":  # SciPy ignores it for complex data
        orthogonalize = norm == "ortho"
    return job._replace(
        r2r_kind=kind,
        scale=_scale(norm, job.direction, math.prod(periods) or 1),
        in_end_weight=math.sqrt(2) if orthogonalize and kind in _ENDS_IN else 1,
        out_end_weight=math.sqrt(0.5) if orthogonalize and kind in _ENDS_OUT else 1,
    )


def _job(
    family: Family,
    given: Ints,
    dtype: DType,
    axes: Ints,
    lengths: Ints,
    norm: str | None,
    type: int,
    orthogonalize: bool | None,
) -> Job:
    kind = family.kind
    shape = tuple(dict(zip(axes, lengths, strict=True)).get(a, n) for a, n in enumerate(given))
    half = replaced(shape, axes[-1], lengths[-1] // 2 + 1) if kind in (R2C, C2R) else shape
    in_shape = half if kind == C2R else shape
    job = Job(
        kind=kind,
        direction=family.direction,
        r2r_kind=0,
        axes=axes,
        shape=shape,
        in_shape=in_shape,
        out_shape=half if kind == R2C else shape,
        in_dtype=dtype if kind in (R2C, R2R) else COMPLEX[dtype],
        out_dtype={C2R: REAL[dtype], R2R: dtype}.get(kind, COMPLEX[dtype]),
        is_padded=any(map(operator.gt, in_shape, given)),
        scale=_scale(norm, family.direction, math.prod(lengths)),
    )
    return _with_cosines(job, _r2r_kind(family, type), norm, orthogonalize) if kind == R2R else job


def _check_real(family: Family, dtype: DType) -> None:
    if family.kind == R2C and dtype.kind == "c":
        raise TypeError(f"x must be a real sequence, but it holds {dtype}")


@functools.lru_cache(maxsize=1024)
def job_on_axis(
    family: Family,
    given: Ints,
    dtype: DType,
    n: int | None,
    axis: int,
    norm: str | None,
    type: int = 0,
    orthogonalize: bool | None = None,
) -> Job:
    _scale(norm, family.direction, 1)
    _check_real(family, dtype)
    if family.kind == C2R and n == 0:  # SciPy takes it for 1
        n = 1
    if n is not None and n < 1:
        raise _refuse_length(n)
    if not -len(given) <= axis < len(given):
        raise IndexError(f"axis {axis} is out of range for an array with {len(given)} axes")
    if n is None:
        n = 2 * (given[axis] - 1) if family.kind == C2R else given[axis]
    if n < 1:
        raise _refuse_length(n)
    return _job(family, tuple(given), dtype, (axis % len(given),), (n,), norm, type, orthogonalize)


def _resolve_axes(rank: int, s: Ints | None, axes: Ints | None) -> Ints:
    if axes is None:
        if s is not None and len(s) > rank:
            raise ValueError(f"shape requires more axes than are present: {len(s)} of {rank}")
        return tuple(range(0 if s is None else rank - len(s), rank))
    if not all(-rank <= axis < rank for axis in axes):
        raise ValueError(f"axes exceeds dimensionality of input: {axes} of {rank}")
    if len({axis % rank for axis in axes}) < len(axes):
        raise ValueError(f"all axes must be unique: {axes}")
    if axes and s is not None and len(s) != len(axes):
        raise ValueError("when given, axes and shape arguments have to be of the same length")
    return tuple(axis % rank for axis in axes)


@functools.lru_cache(maxsize=1024)
def job_on_axes(
    family: Family,
    given: Ints,
    dtype: DType,
    s: Ints | None,
    axes: Ints | None,
    norm: str | None,
    type: int = 0,
    orthogonalize: bool | None = None,
) -> Job | None:
    """None if there is no axis to transform, and the input is the result."""
    _check_real(family, dtype)
    axes = _resolve_axes(len(given), s, axes)
    lengths = [given[a] if s is None or s[i] == -1 else s[i] for i, a in enumerate(axes)]
    if any(n < 1 for n in lengths):
        raise _refuse_length(lengths)
    if not axes:
        if family.kind in (R2C, C2R):
            raise ValueError("at least 1 axis must be transformed")
        return None
    if family.kind == C2R and s is None:
        lengths[-1] = max(2 * (lengths[-1] - 1), 1)
    return _job(family, tuple(given), dtype, axes, tuple(lengths), norm, type, orthogonalize)
