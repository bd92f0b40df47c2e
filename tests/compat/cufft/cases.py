"""The transforms on which the drop-in is checked, with their data and NumPy's answers."""

import math
import random
import zlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

# On the relative L2 difference. cuFFT does its arithmetic in the half formats themselves.
TOLERANCES = {"f64": 1e-13, "f32": 1e-5, "f16": 1e-2, "bf16": 5e-2}
KINDS = ("c2c", "r2c", "c2r")


@dataclass(frozen=True)
class Transform:
    """Unscaled, like cuFFT's. In a real transform `shape` is that of the real array."""

    kind: str
    precision: str
    shape: tuple[int, ...]
    axes: tuple[int, ...]
    inverse: bool = False
    hermitian: bool = True  # of a c2r's input; cuFFT defines no other

    @property
    def function(self) -> str:
        """Its name in numpy.fft, torch.fft and cupy.fft."""
        return {"c2c": "ifftn" if self.inverse else "fftn", "r2c": "rfftn", "c2r": "irfftn"}[
            self.kind
        ]

    @property
    def lengths(self) -> tuple[int, ...]:
        return tuple(self.shape[axis] for axis in self.axes)

    @property
    def norm(self) -> str:
        return "forward" if self.function.startswith("i") else "backward"

    def input(self) -> np.ndarray:
        generator = np.random.default_rng(zlib.crc32(repr(self).encode()))
        real, imaginary = generator.standard_normal((2, *self.shape))
        if self.kind == "c2r" and self.hermitian:
            return np.fft.rfftn(real, axes=self.axes, norm="ortho")
        if self.kind == "c2r":
            return (real + 1j * imaginary).take(range(self.lengths[-1] // 2 + 1), self.axes[-1])
        return real if self.kind == "r2c" else real + 1j * imaginary

    def answer(self) -> np.ndarray:
        return getattr(np.fft, self.function)(self.input(), self.lengths, self.axes, self.norm)


def difference(values: np.ndarray, reference: np.ndarray) -> float:
    if values.shape != reference.shape or not np.isfinite(values).all():
        return math.inf
    return float(np.linalg.norm(values - reference) / np.linalg.norm(reference))


SHORT_LENGTHS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 16, 17, 20, 24, 32)
LINE_LENGTHS = (*range(2, 131), 243, 256, 257, 360, 509, 512, 1000, 1024, 4096)
HALF_LENGTHS = (4, 8, 16, 32)  # cuFFT takes only powers of two


def random_transform(generator: random.Random, precision: str) -> Transform:
    dimensions = generator.choice((1, 2, 2, 3, 3, 4))
    rank = min(dimensions, generator.choice((1, 1, 2, 2, 3)))
    axes = tuple(sorted(generator.sample(range(dimensions), rank)))
    lengths = LINE_LENGTHS if rank == 1 else SHORT_LENGTHS
    if precision == "f16":
        lengths = HALF_LENGTHS
    shape = tuple(
        generator.choice(lengths) if axis in axes else generator.randint(1, 6)
        for axis in range(dimensions)
    )
    kind = generator.choice(KINDS)
    return Transform(kind, precision, shape, axes, kind == "c2c" and generator.random() < 0.5)


class Layout(NamedTuple):
    embed: tuple[int, ...] | None
    stride: int
    distance: int


@dataclass(frozen=True)
class Call:
    """A transform through cuFFT's C interface. Axis 0 is the batch."""

    name: str
    transform: Transform
    layouts: tuple[Layout, Layout] | None = None  # None selects cufftPlan1d, 2d or 3d
    in_place: bool = False
    own_work_area: bool = False
    captured: tuple[str, ...] = ()  # of "planning" and "execution"


def batched(kind: str, precision: str, *shape: int, inverse: bool = False) -> Transform:
    return Transform(kind, precision, shape, tuple(range(1, len(shape))), inverse)


def both(embed: tuple[int, ...] | None, stride: int, distance: int) -> tuple[Layout, Layout]:
    return (Layout(embed, stride, distance),) * 2


DENSE = both(None, 1, 1)
RZ = both((96,), 40, 1)
PADDED_REAL, PADDED_COMPLEX = Layout((6, 10, 14), 1, 840), Layout((6, 10, 7), 1, 420)
LONG = 1 << 17  # it takes two passes, and so a work area in place

CALLS = (
    Call("RZ", batched("c2c", "f64", 40, 96), RZ),
    Call("RZ inverse in place", batched("c2c", "f64", 40, 96, inverse=True), RZ, in_place=True),
    Call("1-D", batched("c2c", "f32", 3, 60)),
    Call("2-D real", batched("r2c", "f64", 1, 6, 10)),
    Call("2-D inverse real", batched("c2r", "f64", 1, 6, 9)),
    Call("3-D real in place", batched("r2c", "f32", 1, 4, 6, 10), in_place=True),
    Call("1-D inverse real in place", batched("c2r", "f32", 3, 15), in_place=True),
    Call("NULL embeds", batched("c2c", "f32", 3, 60), both(None, 2, 7)),
    Call("gaps", batched("c2c", "f32", 2, 4, 6), (Layout((5, 8), 2, 90), Layout((4, 7), 3, 100))),
    Call("transposing", batched("r2c", "f32", 5, 32), (Layout((32,), 5, 1), Layout((17,), 1, 17))),
    Call(
        "padded real",
        batched("r2c", "f32", 2, 6, 10, 12),
        (PADDED_REAL, PADDED_COMPLEX),
        in_place=True,
    ),
    Call(
        "padded inverse real",
        batched("c2r", "f32", 2, 6, 10, 12),
        (PADDED_COMPLEX, PADDED_REAL),
        in_place=True,
    ),
    Call("half", batched("r2c", "f16", 3, 64), DENSE, own_work_area=True),
    Call("bfloat16", batched("c2c", "bf16", 3, 64, inverse=True), DENSE, own_work_area=True),
    Call("own work area", batched("c2c", "f64", 1, LONG), DENSE, in_place=True, own_work_area=True),
    Call(
        "first run in a capture",
        batched("c2c", "f64", 1, LONG, inverse=True),
        in_place=True,
        captured=("execution",),
    ),
    # Last, since a library that cannot do this leaves the capture broken.
    Call(
        "planning in a capture", batched("c2c", "f32", 2, 210), captured=("planning", "execution")
    ),
)

# Where FFT libraries have gone wrong. These are not put to the real cuFFT.
HARD_CALLS = (
    Call("not Hermitian", Transform("c2r", "f32", (3, 8), (1,), hermitian=False)),
    Call("not Hermitian in 2-D", Transform("c2r", "f64", (1, 4, 6), (1, 2), hermitian=False)),
    Call("batch innermost", batched("r2c", "f32", 2, 4), (Layout((4,), 2, 1), Layout((3,), 2, 1))),
    Call("odd distance", batched("r2c", "f64", 3, 8), (Layout((8,), 1, 9), Layout((5,), 1, 5))),
    Call("unit first axis", batched("c2c", "f32", 3, 1, 11), DENSE),
    *(
        Call(f"{kind} with a last axis of {last}", batched(kind, "f32", 2, 5, last), DENSE)
        for kind in ("r2c", "c2r")
        for last in (1, 2, 3)
    ),
)
