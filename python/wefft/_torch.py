"""The adapter for PyTorch's tensors. It is loaded only once the program has imported PyTorch."""

import sys
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _devices
from ._arrays import Arrays
from ._types import BYTE, C64, C128, F32, F64, Array, DType, Ints, Place

torch: Any = sys.modules["torch"]

_TO_TORCH = {
    BYTE: torch.uint8,
    F32: torch.float32,
    F64: torch.float64,
    C64: torch.complex64,
    C128: torch.complex128,
}
_FROM_TORCH = {theirs: ours for ours, theirs in _TO_TORCH.items()}

# There even a new tensor has no memory, except within an autograd function. No public call tells.
_is_within_torch_func = getattr(torch._C, "_are_functorch_transforms_active", lambda: False)

_PROXY_TRACER = "torch.fx.experimental.proxy_tensor"


def _refuse_tracing() -> None:
    """A trace would hold the making of the result's memory, but not the plan that fills it."""
    get_proxy_mode = getattr(sys.modules.get(_PROXY_TRACER), "get_proxy_mode", None)
    if torch.jit.is_tracing() or (get_proxy_mode and get_proxy_mode() is not None):
        raise TypeError(
            "wefft works on a tensor's memory, so it cannot be traced by torch.jit.trace, "
            "torch.export, make_fx or torch.func.linearize"
        )


class TorchArrays(Arrays):
    module = torch

    def __init__(self, x: Array, device: str | None, threads: int) -> None:
        _refuse_tracing()
        self._home = home = x.device
        if home.type not in ("cpu", "cuda") or x.layout != torch.strided:
            raise TypeError(f"a {x.layout} tensor on {home} is not supported")
        if home.type == "cpu":
            super().__init__(_devices.for_host_data(device, threads), on_host=True)
        else:
            family = "hip" if torch.version.hip else "cuda"
            super().__init__(_devices.named(f"{family}:{home.index}"), on_host=False)

    def holds(self, x: Any) -> bool:
        return isinstance(x, torch.Tensor) and x.device == self._home

    def locate(self, x: Array) -> Place:
        return x.data_ptr(), 0

    def dtype(self, x: Array) -> DType:
        """For a type that the library cannot take, only the size is right."""
        return _FROM_TORCH[x.dtype] if x.dtype in _FROM_TORCH else np.dtype(f"V{x.element_size()}")

    def working_dtype(self, x: Array) -> DType:
        if x.is_complex():
            return C128 if x.dtype == torch.complex128 else C64
        return F32 if x.is_floating_point() and x.dtype != torch.float64 else F64

    def byte_strides(self, x: Array) -> Ints:
        itemsize = x.element_size()
        return tuple([step * itemsize for step in x.stride()])

    def is_plain(self, x: Array, dtype: DType) -> bool:
        # Conjugation and negation can be pending, and autograd's zeros can have no memory at all.
        address = x.data_ptr()
        return bool(address and address % dtype.alignment == 0 and not (x.is_conj() or x.is_neg()))

    def needs_gradient(self, x: Array) -> bool:
        if (x.requires_grad and torch.is_grad_enabled()) or _is_within_torch_func():
            return True
        return torch.autograd.forward_ad.unpack_dual(x).tangent is not None

    def note_write(self, x: Array) -> None:
        if not x.is_inference():
            torch.autograd.graph.increment_version(x)

    def queue(self) -> int:
        return 0 if self.on_host else int(torch.cuda.current_stream(self._home).cuda_stream)

    def empty(self, shape: Ints, dtype: DType) -> Array:
        return torch.empty(shape, dtype=_TO_TORCH[dtype], device=self._home)

    def zeros(self, shape: Ints, dtype: DType) -> Array:
        return torch.zeros(shape, dtype=_TO_TORCH[dtype], device=self._home)

    def convert(self, x: Array, dtype: DType) -> Array:
        return x.to(_TO_TORCH[dtype])

    def copy(self, x: Array) -> Array:
        return x.clone()

    def from_host(self, x: npt.NDArray[Any]) -> Array:
        return torch.tensor(x, device=self._home)

    def to_host(self, x: Array) -> npt.NDArray[Any]:
        host: npt.NDArray[Any] = x.numpy(force=True)
        return host

    def launch(self, *arguments: Any) -> int:
        _refuse_tracing()  # a backward pass may be traced although its forward pass was not
        return super().launch(*arguments)
