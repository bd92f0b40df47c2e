"""The transforms as PyTorch operations. Each is linear, so its gradient is another transform."""

from typing import Any

from ._job import Job
from ._layout import along, corner
from ._torch import TorchArrays, torch
from ._transform import run
from ._types import C2R, R2C, Array


def _weigh_paired_bins(arrays: TorchArrays, job: Job, half: Array, weight: float) -> Array:
    """Scales the bins of a half spectrum that also stand for their mirror images."""
    axis = job.axes[-1]
    return arrays.scale(half.clone(), along(axis, 1, (job.shape[axis] + 1) // 2), weight)


class _Transform(torch.autograd.Function):  # type: ignore[misc]
    """Its input has the job's shape and type."""

    @staticmethod
    def forward(x: Array, arrays: TorchArrays, job: Job, plans: Any) -> Array:
        return run(arrays, job, x, None, False, plans)

    @staticmethod
    def setup_context(context: Any, inputs: tuple[Any, ...], output: Array) -> None:
        context.call = inputs[1:]

    @staticmethod
    def backward(context: Any, gradient: Array) -> tuple[Array, None, None, None]:
        arrays, job, plans = context.call
        if job.kind == R2C:
            gradient = _weigh_paired_bins(arrays, job, gradient, 0.5)
        gradient = _Transform.apply(gradient, arrays, job.adjoint(), plans)
        if job.kind == C2R:
            gradient = _weigh_paired_bins(arrays, job, gradient, 2)
        return gradient, None, None, None

    @staticmethod
    def jvp(context: Any, tangent: Array, *unused: None) -> Array:
        return _Transform.apply(tangent, *context.call)

    @staticmethod
    def vmap(
        info: Any, batch_axes: tuple[int, ...], x: Array, arrays: TorchArrays, job: Job, plans: Any
    ) -> tuple[Array, int]:
        batched = job.batched(info.batch_size)
        return _Transform.apply(x.movedim(batch_axes[0], 0), arrays, batched, plans), 0


def run_recorded(arrays: Any, job: Job, x: Array, plans: Any) -> Array:
    """Converting, cropping and padding are left to PyTorch, which knows their gradients."""
    x = arrays.convert(x, job.in_dtype)
    if x.shape != job.in_shape:
        x = x[corner(job.in_shape)]
    if x.shape != job.in_shape:
        margins = [(0, wanted - given) for wanted, given in zip(job.in_shape, x.shape, strict=True)]
        x = torch.nn.functional.pad(x, sum(reversed(margins), ()))
    return _Transform.apply(x, arrays, job._replace(is_padded=False), plans)
