"""Runs a job on an array: copies it only if it must, finds the plan, and fills the output."""

import math

from . import _core
from ._arrays import Arrays
from ._cache import PlanCache, Planned
from ._devices import Device
from ._job import ENDS, Job
from ._layout import along, batch_mask, dense_strides, estimate_held_bytes, replaced
from ._types import (
    C2C,
    C2R,
    COMPLEX,
    IN_PLACE,
    MAX_RANK,
    MAX_TRANSFORMED_AXES,
    OVERWRITE_INPUT,
    PRECISION,
    R2C,
    R2R,
    Array,
    DType,
    Ints,
)


def _plan(device: Device, job: Job, in_strides: Ints, out_strides: Ints, flags: int) -> Planned:
    order = list(range(len(job.shape)))
    if job.kind in (R2C, C2R) and job.axes[-1] != max(job.axes):  # the library halves the last
        order.append(order.pop(job.axes[-1]))
    axes = [(job.shape[a], in_strides[a], out_strides[a], a in job.axes) for a in order]
    if job.kind == R2R and job.in_dtype.kind == "c":  # the two parts are a batch of reals
        axes = [(n, 2 * i, 2 * o, chosen) for n, i, o, chosen in axes] + [(2, 1, 1, False)]
    shape, in_strides, out_strides, is_transformed = zip(*axes, strict=True)
    handle, workspace_bytes = _core.plan_problem(
        device.handle,
        job.kind,
        PRECISION[job.in_dtype],
        shape,
        batch_mask(is_transformed),
        in_strides,
        out_strides,
        job.scale,
        flags,
        direction=0 if job.kind == R2R else job.direction,
        r2r_kind=job.r2r_kind,
    )
    lengths = [job.shape[axis] for axis in job.axes]
    held = estimate_held_bytes(job.shape, lengths, COMPLEX[job.in_dtype], device.threads)
    return Planned(handle, workspace_bytes, held)


def _weigh_ends(arrays: Arrays, job: Job, x: Array, weight: float) -> Array:
    for axis in job.axes:
        for end in ENDS[job.r2r_kind]:
            start = end % job.shape[axis]
            x = arrays.scale(x, along(axis, start, start + 1), weight)
    return x


def _run_axis_by_axis(arrays: Arrays, job: Job, x: Array, plans: PlanCache) -> Array:
    """For more axes than a plan takes. Each step sees three: those before, its own, those after."""
    shape, x = job.in_shape, arrays.resize(x, job.in_shape, job.in_dtype)
    for axis in reversed(job.axes) if job.kind == R2C else job.axes:
        is_last = axis == job.axes[-1]
        before, after = math.prod(shape[:axis]), math.prod(shape[axis + 1 :])
        step = job._replace(
            kind=job.kind if is_last or job.kind == R2R else C2C,
            axes=(1,),
            shape=(before, job.shape[axis], after),
            in_shape=(before, job.in_shape[axis], after),
            out_shape=(before, job.out_shape[axis], after),
            in_dtype=arrays.dtype(x),
            out_dtype=job.out_dtype if is_last else arrays.dtype(x),
            is_padded=False,
            scale=job.scale if is_last else 1,
        )
        shape = replaced(shape, axis, job.out_shape[axis])
        x = run(arrays, step, x.reshape(step.in_shape), None, True, plans)
    return x.reshape(shape)


def check_output(arrays: Arrays, out: Array, shape: Ints, dtype: DType) -> None:
    if not arrays.is_mutable:
        raise TypeError("out cannot be used with arrays that are immutable")
    if not arrays.holds(out):
        raise TypeError("out must be an array of the input's framework, on the input's device")
    if arrays.dtype(out) != dtype:
        raise TypeError(f"out holds {out.dtype}, but the result is of {dtype}")
    if out.shape != shape:
        raise ValueError(f"out has the shape {tuple(out.shape)}, but the result has {shape}")
    if not arrays.is_writable(out):
        raise ValueError("out is read-only")
    if arrays.needs_gradient(out):
        raise ValueError("out cannot be a tensor that needs a gradient")
    steps = arrays.byte_strides(out)
    if (
        0 in steps
        and 0 not in shape
        and any(n > 1 for n, s in zip(shape, steps, strict=True) if not s)
    ):
        raise ValueError("out is broadcast, so its elements overlap")


def deliver(arrays: Arrays, result: Array, out: Array) -> Array:
    """`out` must not overlap the result."""
    if out is None:
        return result
    arrays.assign(out, result)
    return out


def run(
    arrays: Arrays, job: Job, x: Array, out: Array, may_overwrite: bool, plans: PlanCache
) -> Array:
    """`out` is None, or has passed check_output."""
    if 0 in job.out_shape:
        return arrays.empty(job.out_shape, job.out_dtype) if out is None else out
    if len(job.shape) >= MAX_RANK or len(job.axes) > MAX_TRANSFORMED_AXES:
        return deliver(arrays, _run_axis_by_axis(arrays, job, x, plans), out)
    out_strides = (
        dense_strides(job.out_shape) if out is None else arrays.strides(out, job.out_dtype)
    )
    if out_strides is None:
        return deliver(arrays, run(arrays, job, x, None, may_overwrite, plans), out)

    # Cropping needs no copy: the plan reads less than there is.
    must_change = job.is_padded or job.in_end_weight != 1
    in_strides = None if must_change else arrays.strides(x, job.in_dtype)
    fits_in_place = job.kind in (C2C, R2R) and x.shape == job.out_shape
    if in_strides is not None and out is not None and arrays.may_overlap(x, out):
        is_same = in_strides == out_strides and arrays.locate(x) == arrays.locate(out)
        if fits_in_place and is_same:
            x = out
        else:
            in_strides = None
    if in_strides is None:
        x, in_strides = arrays.resize(x, job.in_shape, job.in_dtype), dense_strides(job.in_shape)
        if job.in_end_weight != 1:
            x = _weigh_ends(arrays, job, x, job.in_end_weight)
        may_overwrite, fits_in_place = True, job.kind in (C2C, R2R)

    may_overwrite = may_overwrite and arrays.is_writable(x)
    if out is None:
        reuses_input = may_overwrite and fits_in_place and in_strides == out_strides
        out = x if reuses_input else arrays.empty(job.out_shape, job.out_dtype)
    flags = IN_PLACE if out is x else OVERWRITE_INPUT if may_overwrite else 0
    arrays.execute(plans.get(_plan, arrays.device, job, in_strides, out_strides, flags), x, out)
    return out if job.out_end_weight == 1 else _weigh_ends(arrays, job, out, job.out_end_weight)


def transform(
    arrays: Arrays, job: Job | None, x: Array, out: Array, overwrite_x: bool, plans: PlanCache
) -> Array:
    """The work of a public function, once its arguments are resolved."""
    if arrays.needs_gradient(x):
        if out is not None:
            raise ValueError("out cannot be used with a tensor that needs a gradient")
        from ._autograd import run_recorded  # it needs PyTorch, which the caller has imported

        return x if job is None else run_recorded(arrays, job, x, plans)
    if job is None:
        if out is None:
            return x
        check_output(arrays, out, tuple(x.shape), arrays.dtype(x))
        return deliver(arrays, arrays.copy(x) if arrays.may_overlap(x, out) else x, out)
    if out is not None:
        check_output(arrays, out, job.out_shape, job.out_dtype)
        arrays.note_write(out)
    if overwrite_x:
        arrays.note_write(x)
    return run(arrays, job, x, out, overwrite_x, plans)
