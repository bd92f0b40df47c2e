"""The C library, thinly wrapped. Whatever can take long releases the GIL.

Nothing here checks that memory is as large as a plan needs: the callers do.
"""

from typing import Any, TypeAlias

from numpy.typing import NDArray

from ._types import BasisHandle, DeviceHandle, Ints, Place, PlanHandle

_Planned: TypeAlias = tuple[PlanHandle, int]  # with the bytes of workspace that it needs
_RzGrid: TypeAlias = tuple[int, int, int, float, int]  # precision, nr, nz, radius, modes

version: str

def open_device(name: str, /) -> DeviceHandle: ...
def open_cpu(threads: int, /) -> DeviceHandle: ...
def adopt_opencl(context: int, device_id: int, /) -> DeviceHandle: ...
def describe_device(device: DeviceHandle, /) -> tuple[str, str]:
    """Its name, and a line on the hardware."""

def plan_problem(
    device: DeviceHandle,
    kind: int,
    precision: int,
    shape: Ints,
    batch_axes: int,
    in_strides: Ints,
    out_strides: Ints,
    scale: float,
    flags: int = 0,
    direction: int = 0,
    r2r_kind: int = 0,
    in_shape: Ints = (),
    out_shape: Ints = (),
) -> _Planned:
    """A round trip multiplies its spectrum by an array. With only batch axes, the plan copies."""

def padded_length(least: int, /) -> int: ...
def plan_pme(device: DeviceHandle, precision: int, shape: Ints, order: int, /) -> _Planned: ...
def planewave_basis(
    device: DeviceHandle, rank: int, shape: Ints, count: int, index: Place, mirror: Place | None, /
) -> BasisHandle:
    """The shape has three entries, whatever the rank."""

def plan_planewave(
    basis: BasisHandle, kind: int, precision: int, real_grid: bool, batch: int, scale: float, /
) -> _Planned: ...
def rz_basis(device: DeviceHandle, grid: _RzGrid, /) -> BasisHandle: ...
def rz_wavenumbers(grid: _RzGrid, kr: Place, /) -> None: ...
def plan_rz(basis: BasisHandle, direction: int, fields: int, are_vectors: bool, /) -> _Planned: ...
def locate(array: object, /) -> Place:
    """The first element of an object with the buffer protocol."""

def read_dlpack(capsule: object, /) -> tuple[Place, Ints]:
    """The first element, and the strides in elements, of which a dense array may have none."""

def allocate(device: DeviceHandle, size: int, /) -> Place: ...
def release(device: DeviceHandle, place: Place, /) -> None: ...
def upload(device: DeviceHandle, there: Place, here: Place, size: int, /) -> None: ...
def download(device: DeviceHandle, there: Place, here: Place, size: int, /) -> None: ...
def wait(device: DeviceHandle, /) -> None:
    """Waits for the default stream or queue."""

def execute(
    plan: PlanHandle,
    source: Place | NDArray[Any] | None,
    target: Place | NDArray[Any] | None,
    workspace: Place | NDArray[Any] | None,
    workspace_bytes: int,
    sums: Place | None,
    arrays: tuple[Place, ...],
    pme_step: tuple[float, ...] | None,
    queue: int,
    events: Ints | None,
    /,
) -> int:
    """Given OpenCL events to wait for, returns one for its end, which the caller releases."""
