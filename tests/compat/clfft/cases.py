"""Transforms that run on either library, and their results by the definition."""

import ctypes
import math
from dataclasses import dataclass

import numpy as np
from client import (
    BACKWARD,
    DOUBLE,
    FORWARD,
    HERMITIAN,
    HERMITIAN_PLANAR,
    INTERLEAVED,
    OUT_OF_PLACE,
    PLANAR,
    REAL,
    SINGLE,
    TRANSPOSED,
    Context,
    Plan,
    sizes,
    succeed,
)

GAP = 777  # fills the elements that belong to neither array

# One for the drop-in's error, and three for clFFT's, for which it states no bound.
BOUNDS_FROM_CLFFT = 4


@dataclass(frozen=True)
class Case:
    """Lengths and strides come fastest first. What is None keeps clFFT's default."""

    lengths: tuple[int, ...]
    layouts: tuple[int, int] = (INTERLEAVED, INTERLEAVED)
    direction: int = FORWARD
    double: bool = False
    in_place: bool = False
    aliased: bool = False  # set out of place, but given one buffer twice
    transposed: bool = False
    strides: tuple[tuple[int, ...], tuple[int, ...]] | None = None
    batch: int = 1
    distances: tuple[int, int] | None = None
    scale: float | None = None
    hermitian: bool = True  # of a c2r's input

    def sign(self) -> int:
        if REAL in self.layouts:
            return FORWARD if self.layouts[0] == REAL else BACKWARD
        return self.direction

    def bound(self) -> float:
        """The relative L2 error that docs/accuracy.md allows."""
        rest = math.prod(self.lengths)
        stages = max(1, math.log2(rest))
        rest //= math.gcd(rest, (2 * 3 * 5 * 7 * 11 * 13) ** 64)
        return (1.5 if rest == 1 else 3) * 2.0 ** (-53 if self.double else -24) * math.sqrt(stages)


def pme_cases(x: int, y: int, z: int) -> dict[str, Case]:
    """GROMACS's grids, whose real rows are padded."""
    half = z // 2 + 1
    real, spectrum = (1, 2 * half, 2 * half * y), (1, half, half * y)
    return {
        f"PME r2c {x}x{y}x{z}": Case(
            (z, y, x), (REAL, HERMITIAN), strides=(real, spectrum), scale=1
        ),
        f"PME c2r {x}x{y}x{z}": Case(
            (z, y, x), (HERMITIAN, REAL), strides=(spectrum, real), scale=1
        ),
    }


SMALL = {
    "defaults": Case((12,), in_place=True),
    "default backward scale": Case((12,), in_place=True, direction=BACKWARD),
    "default distance": Case((12,), in_place=True, batch=3),
    "batch of 0": Case((12,), in_place=True, batch=0),
    "one buffer out of place": Case((12,), aliased=True),
    "planar in place, double": Case((10,), (PLANAR, PLANAR), BACKWARD, double=True, in_place=True),
    "to planar, scaled": Case((6, 4), (INTERLEAVED, PLANAR), scale=-0.375),
    "from planar, batch innermost": Case(
        (7,), (PLANAR, INTERLEAVED), strides=((3,), (2,)), batch=3, distances=(1, 15)
    ),
    "unit axis": Case((4, 1, 3), strides=((1, 99, 5), (1, 0, 4))),
    "r2c ignores the direction": Case((9,), (REAL, HERMITIAN), BACKWARD, batch=2),
    "c2r ignores the direction": Case((9,), (HERMITIAN, REAL), FORWARD, batch=2),
    "r2c to planar": Case((8, 3), (REAL, HERMITIAN_PLANAR), strides=((2, 17), (1, 6))),
    "c2r from planar, double": Case((10,), (HERMITIAN_PLANAR, REAL), double=True, scale=2),
    "r2c in place": Case((8,), (REAL, HERMITIAN), in_place=True, batch=3, distances=(10, 5)),
    "c2r in place": Case((8,), (HERMITIAN, REAL), in_place=True, batch=3, distances=(5, 10)),
    "transposed": Case((64, 32), transposed=True),
}

# clFFT refuses these, or leaves their result undefined.
BEYOND_CLFFT = {
    "prime": Case((17,), batch=2),
    "c2r, not Hermitian": Case((8,), (HERMITIAN, REAL), batch=3, hermitian=False),
    "c2r in 2-D, not Hermitian": Case((6, 4), (HERMITIAN, REAL), hermitian=False),
    "transposed in place, small": Case((6, 4), in_place=True, transposed=True, batch=2),
}

LARGE = {
    "long": Case((1 << 20,), in_place=True),
    "long real": Case((1 << 18,), (REAL, HERMITIAN), double=True),
    "many rows": Case((1000,), (PLANAR, PLANAR), batch=500),
    "cube": Case((64, 60, 48), direction=BACKWARD, double=True, in_place=True),
    "transposed in place": Case((1024, 512), in_place=True, transposed=True),
    **pme_cases(60, 84, 100),
    **pme_cases(25, 28, 45),
}


def offsets(case: Case, side: int) -> np.ndarray:
    """Where each element of the input (side 0) or the output (1) lies, in NumPy's order."""
    dense = [math.prod(case.lengths[:axis]) for axis in range(len(case.lengths))]
    strides = case.strides[side] if case.strides else dense
    if case.transposed and side == 1:
        strides = (case.lengths[1], 1)
    distance = case.distances[side] if case.distances else math.prod(case.lengths)
    extents = list(case.lengths)
    if case.layouts[side] in (HERMITIAN, HERMITIAN_PLANAR):
        extents[0] = extents[0] // 2 + 1
    indices = np.indices((max(case.batch, 1), *reversed(extents)))
    return np.tensordot((distance, *reversed(strides)), indices, 1)


def scalar_places(case: Case, side: int) -> list[tuple[int, np.ndarray]]:
    """The buffer and the scalars of the real parts, and then of any imaginary parts."""
    where = offsets(case, side)
    if case.layouts[side] == REAL:
        return [(0, where)]
    if case.layouts[side] in (PLANAR, HERMITIAN_PLANAR):
        return [(0, where), (1, where)]
    return [(0, 2 * where), (0, 2 * where + 1)]


def transformed_axes(case: Case) -> range:
    return range(1, len(case.lengths) + 1)


def input_of(case: Case) -> np.ndarray:
    """Rounded to the case's precision, and held in long double."""
    random = np.random.default_rng(8)
    real, imaginary = random.uniform(-1, 1, (2, max(case.batch, 1), *reversed(case.lengths)))
    if case.layouts[0] == REAL:
        return real.astype("f8" if case.double else "f4").astype(np.longdouble)
    values = real + 1j * imaginary
    if case.layouts[1] == REAL and case.hermitian:
        values = np.fft.rfftn(real, axes=transformed_axes(case))
    elif case.layouts[1] == REAL:
        values = values[..., : case.lengths[0] // 2 + 1]
    return values.astype("c16" if case.double else "c8").astype(np.clongdouble)


def by_definition(case: Case) -> np.ndarray:
    values, axes = input_of(case), transformed_axes(case)
    if case.sign() == FORWARD:
        forward = np.fft.rfftn if REAL in case.layouts else np.fft.fftn
        return forward(values, axes=axes) * (case.scale or 1)
    backward = np.fft.irfftn if REAL in case.layouts else np.fft.ifftn
    norm = "forward" if case.scale else "backward"
    return backward(values, case.lengths[::-1], axes, norm) * (case.scale or 1)


def configure(plan: Plan, case: Case) -> None:
    succeed(plan.SetPlanPrecision(DOUBLE if case.double else SINGLE))
    succeed(plan.SetLayout(*case.layouts))
    succeed(plan.SetPlanBatchSize(ctypes.c_size_t(case.batch)))
    if not case.in_place:
        succeed(plan.SetResultLocation(OUT_OF_PLACE))
    if case.transposed:
        succeed(plan.SetPlanTransposeResult(TRANSPOSED))
    if case.strides:
        succeed(plan.SetPlanInStride(len(case.lengths), sizes(*case.strides[0])))
        succeed(plan.SetPlanOutStride(len(case.lengths), sizes(*case.strides[1])))
    if case.distances:
        succeed(plan.SetPlanDistance(*map(ctypes.c_size_t, case.distances)))
    if case.scale:
        succeed(plan.SetPlanScale(case.sign(), ctypes.c_float(case.scale)))


def run(library: ctypes.CDLL, context: Context, case: Case) -> np.ndarray:
    """The output's elements. Checks that nothing else was written."""
    sources, targets = scalar_places(case, 0), scalar_places(case, 1)
    length = max(where.max() for _, where in sources + targets) + 4
    before = np.full((4, length), GAP, "f8" if case.double else "f4")
    values = input_of(case)
    for (buffer, where), part in zip(sources, (values.real, values.imag), strict=False):
        before[buffer, where] = part
    buffers = [context.upload(row) for row in before]
    first_output = 0 if case.in_place or case.aliased else 2
    outputs = [] if case.in_place else buffers[first_output : first_output + 2]

    with Plan(library, context, case.lengths) as plan:
        configure(plan, case)
        succeed(plan.enqueue(case.direction, buffers[:2], outputs))
        after = np.array([context.download(buffer, before[0]) for buffer in buffers])
    for buffer in buffers:
        succeed(context.cl.clReleaseMemObject(buffer))

    parts = [after[first_output + buffer, where] for buffer, where in targets]
    for buffer, where in targets + (sources if first_output == 0 else []):
        after[first_output + buffer, where] = before[first_output + buffer, where]
    assert np.array_equal(after, before), "something besides the output was written"
    return parts[0] if len(parts) == 1 else parts[0] + 1j * parts[1]


def distance(result: np.ndarray, reference: np.ndarray) -> float:
    return float(np.linalg.norm(result - reference) / np.linalg.norm(reference))


def check(ours: ctypes.CDLL, real: ctypes.CDLL | None, context: Context, case: Case) -> None:
    result = run(ours, context, case)
    error = distance(result, by_definition(case))
    assert error <= case.bound(), f"{error:.2g} from the definition"
    if real:
        error = distance(result, run(real, context, case))
        assert error <= BOUNDS_FROM_CLFFT * case.bound(), f"{error:.2g} from clFFT"
