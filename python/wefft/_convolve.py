"""Convolution: the kernel's transform, then one fused round trip of the input.

The kernel may be new at every call, so its spectrum is made where the input lies.
"""

import math
from typing import Literal, NamedTuple

import numpy as np

from . import _core
from ._arrays import Arrays, Extras
from ._cache import Planned, shared_plans
from ._devices import Device
from ._job import Family, job_on_axes
from ._kinds import gather
from ._layout import batch_mask, dense_strides, estimate_held_bytes
from ._transform import run
from ._types import C2C, C2C2C, COMPLEX, FORWARD, PRECISION, R2C, R2C2R, Array, DType, Ints
from ._untraced import untraced


class _Axis(NamedTuple):
    """Along it, out[i] = sum over j of in[j] kernel[first + i - j]."""

    inputs: int
    outputs: int
    first: int
    period: int  # of the circular convolution that gives this
    is_transformed: bool


def _place_axis(mode: str, inputs: int, taps: int, is_transformed: bool) -> _Axis:
    if mode == "circular" or not is_transformed:
        return _Axis(inputs, inputs, 0, inputs, is_transformed)
    full = inputs + taps - 1
    outputs, first = {
        "full": (full, 0),
        "same": (inputs, (taps - 1) // 2),
        "valid": (abs(inputs - taps) + 1, min(inputs, taps) - 1),
    }[mode]
    # Neither end of the full result may wrap onto the part that is kept.
    period = _core.padded_length(max(inputs, taps, first + outputs, full - first))
    return _Axis(inputs, outputs, first, period, True)


def _place(mode: str, shape: Ints, kernel_shape: Ints) -> tuple[_Axis, ...]:
    pairs = list(zip(shape, kernel_shape, strict=True))
    if any(taps > n for n, taps in pairs):
        if mode == "circular":
            raise ValueError(f"a circular kernel of {kernel_shape} does not fit in {shape}")
        if mode == "valid" and any(taps < n for n, taps in pairs):
            raise ValueError(
                f"in the valid mode, one of {shape} and {kernel_shape} must be at least as large "
                "as the other along every axis"
            )
    # Along an axis with one tap the items do not mix, so it needs no transform.
    chosen = [taps > 1 for taps in kernel_shape]
    chosen[-1] |= not any(chosen)
    return tuple(_place_axis(mode, *pair, c) for pair, c in zip(pairs, chosen, strict=True))


def _plan(device: Device, axes: tuple[_Axis, ...], dtype: DType, strides: Ints) -> Planned:
    inputs, outputs, _, periods, is_transformed = zip(*axes, strict=True)
    lengths = [axis.period for axis in axes if axis.is_transformed]
    handle, workspace_bytes = _core.plan_problem(
        device.handle,
        C2C2C if dtype.kind == "c" else R2C2R,
        PRECISION[dtype],
        periods,
        batch_mask(is_transformed),
        strides,
        dense_strides(outputs),
        1 / math.prod(lengths),
        in_shape=inputs,
        out_shape=outputs,
    )
    held = estimate_held_bytes(periods, lengths, COMPLEX[dtype], device.threads)
    return Planned(handle, workspace_bytes, held)


def _spectrum(arrays: Arrays, kernel: Array, axes: tuple[_Axis, ...], dtype: DType) -> Array:
    shape = tuple(axis.period if axis.is_transformed else 1 for axis in axes)
    chosen = tuple(a for a, axis in enumerate(axes) if axis.is_transformed)
    padded = arrays.resize(kernel, shape, dtype)
    if any(axis.first for axis in axes):
        padded = arrays.roll(padded, tuple(-axes[a].first for a in chosen), chosen)
    family = Family(C2C if dtype.kind == "c" else R2C, FORWARD)
    job = job_on_axes(family, shape, dtype, None, chosen, None)
    assert job is not None
    return run(arrays, job, padded, None, True, shared_plans)


@untraced
def convolve(
    a: Array,
    kernel: Array,
    mode: Literal["full", "same", "valid", "circular"] = "full",
    device: str | None = None,
) -> Array:
    """The convolution of two arrays with the same number of axes.

    The modes "full", "same" and "valid" are those of scipy.signal. "circular" gives a's shape,
    with the kernel padded with zeros and its origin at index 0.
    """
    if mode not in ("full", "same", "valid", "circular"):
        raise ValueError(f'mode is {mode!r}, and must be "full", "same", "valid" or "circular"')
    arrays, (a, kernel) = gather(device, a, kernel)
    dtype = np.result_type(arrays.working_dtype(a), arrays.working_dtype(kernel))
    shape, kernel_shape = tuple(a.shape), tuple(kernel.shape)
    if len(shape) != len(kernel_shape):
        raise ValueError(f"a and kernel differ in dimensionality: {shape} and {kernel_shape}")
    if not shape:
        return convolve(a.reshape((1,)), kernel.reshape((1,)), mode, device)[0]
    if 0 in shape or 0 in kernel_shape:
        return arrays.zeros(shape if mode == "circular" else (0,), dtype)

    axes = _place(mode, shape, kernel_shape)
    strides = arrays.strides(a, dtype)
    if strides is None:
        a, strides = arrays.resize(a, shape, dtype), dense_strides(shape)
    plan = shared_plans.get(_plan, arrays.device, axes, dtype, strides)
    result = arrays.empty(tuple(axis.outputs for axis in axes), dtype)
    arrays.execute(plan, a, result, Extras((_spectrum(arrays, kernel, axes, dtype),)))
    return result
