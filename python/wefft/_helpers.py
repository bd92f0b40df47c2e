"""The helpers of scipy.fft: frequencies, shifts and fast lengths."""

import functools
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._kinds import arrays_for
from ._types import Array, Ints
from ._untraced import untraced

_LONGEST = (2**64 - 1) // 11 + 1  # SciPy's limit


def _frequencies(name: str, n: int, d: float, xp: Any, device: Any) -> Array:
    if xp is not None and xp is not np and hasattr(xp, "fft"):
        where = {} if device is None else {"device": device}
        return getattr(xp.fft, name)(n, d=d, **where)
    if device is not None:
        raise ValueError("device needs an xp other than NumPy, which then makes the array there")
    return getattr(np.fft, name)(n, d)


def fftfreq(n: int, d: float = 1.0, *, xp: Any = None, device: Any = None) -> Array:
    """The frequencies of fft's bins, for n samples d apart, as an array of the module xp."""
    return _frequencies("fftfreq", n, d, xp, device)


def rfftfreq(n: int, d: float = 1.0, *, xp: Any = None, device: Any = None) -> Array:
    """The frequencies of rfft's bins, for n samples d apart, as an array of the module xp."""
    return _frequencies("rfftfreq", n, d, xp, device)


@untraced
def _shift(x: Array, axes: Any, sign: int) -> Array:
    arrays = arrays_for(x)
    x = arrays.adopt(x)
    if axes is None:
        axes = range(len(x.shape))
    axes = tuple(map(operator.index, axes if np.iterable(axes) else [axes]))
    return arrays.roll(x, tuple(sign * (x.shape[axis] // 2) for axis in axes), axes) if axes else x


def fftshift(x: Array, axes: int | Sequence[int] | None = None) -> Array:
    """Moves the zero frequency to the middle of each axis."""
    return _shift(x, axes, 1)


def ifftshift(x: Array, axes: int | Sequence[int] | None = None) -> Array:
    """Undoes fftshift."""
    return _shift(x, axes, -1)


def _odd_smooth_numbers(most: int, real: bool) -> Ints:
    numbers = [1]
    for prime in (3, 5) if real else (3, 5, 7, 11):
        for number in numbers:  # which grows meanwhile, so that it reaches the higher powers
            if number * prime <= most:
                numbers.append(number * prime)
    return tuple(numbers)


@functools.lru_cache(maxsize=256)
def _fast_length(target: int, real: bool, upwards: bool) -> int:
    if target < 0:
        raise ValueError(f"Target length must be positive, but it is {target}")
    if target > _LONGEST:
        error = ValueError if target < 2**63 else OverflowError
        raise error(f"Target length is too large to perform an FFT: {target}")
    if target == 0:
        return 0
    if upwards:
        odd_parts = _odd_smooth_numbers(2 * target, real)
        return min(odd << ((target - 1) // odd).bit_length() for odd in odd_parts)
    return max(odd << (target // odd).bit_length() - 1 for odd in _odd_smooth_numbers(target, real))


def next_fast_len(target: int, real: bool = False) -> int:
    """The least length from target up with no prime factor above 11, or above 5 if real."""
    return _fast_length(operator.index(target), bool(real), True)


def prev_fast_len(target: int, real: bool = False) -> int:
    """The greatest length up to target with no prime factor above 11, or above 5 if real."""
    return _fast_length(operator.index(target), bool(real), False)
