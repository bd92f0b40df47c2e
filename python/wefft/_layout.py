"""Arithmetic on shapes and strides."""

import functools
import math
from collections.abc import Iterable

from ._types import DType, Ints


@functools.lru_cache(maxsize=1024)
def dense_strides(shape: Ints) -> Ints:
    """Those of C order, in elements. As everywhere here, an axis of length 1 has 0."""
    return tuple(math.prod(shape[a + 1 :]) if n > 1 else 0 for a, n in enumerate(shape))


@functools.lru_cache(maxsize=1024)
def element_strides(shape: Ints, byte_strides: Ints, itemsize: int) -> Ints | None:
    """None if the library cannot take them."""
    steps = [step if n > 1 else 0 for n, step in zip(shape, byte_strides, strict=True)]
    if any(step % itemsize for step in steps):
        return None
    if not any(steps) and math.prod(shape) > 1:  # one value, broadcast; to the library, dense
        return None
    return tuple(step // itemsize for step in steps)


def reach(shape: Ints, byte_strides: Ints, itemsize: int) -> tuple[int, int]:
    """The range of bytes that an array touches, counted from its first element."""
    spans = [(n - 1) * step for n, step in zip(shape, byte_strides, strict=True)]
    return sum(s for s in spans if s < 0), sum(s for s in spans if s > 0) + itemsize


def corner(shape: Iterable[int]) -> tuple[slice, ...]:
    """The index of the first so many elements along each axis."""
    return tuple(slice(0, n) for n in shape)


def along(axis: int, start: int, stop: int) -> tuple[slice, ...]:
    return (*[slice(None)] * axis, slice(start, stop))


def replaced(values: Ints, axis: int, value: int) -> Ints:
    return (*values[:axis], value, *values[axis + 1 :])


def batch_mask(is_transformed: Iterable[bool]) -> int:
    return sum(1 << axis for axis, chosen in enumerate(is_transformed) if not chosen)


def estimate_held_bytes(shape: Ints, lengths: Iterable[int], dtype: DType, threads: int) -> int:
    """Roughly what a plan holds: tables for each length, and a tile for each CPU thread."""
    tile_bytes = 2 << 20
    total = threads * min(2 * math.prod(shape) * dtype.itemsize, tile_bytes)
    for length in lengths:
        is_smooth = pow(2 * 3 * 5 * 7 * 11 * 13, 64, length) == 0
        table_bytes = 2 * length * dtype.itemsize
        total += min(table_bytes, tile_bytes) if is_smooth else 4 * table_bytes
    return total
