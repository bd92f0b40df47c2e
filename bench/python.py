"""Times cached calls from Python against scipy.fft's, on one thread of the CPU.

usage: python bench/python.py
"""

import functools
import statistics
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.fft
import wefft

CASES = [
    ("fft", (1024,), "complex128"),
    ("fft", (1024,), "complex64"),
    ("fft", (1024,), "float64"),
    ("rfft", (1024,), "float64"),
    ("rfft", (1024,), "float32"),
    ("irfft", (513,), "complex128"),
    ("dct", (1024,), "float64"),
    ("rfftn", (128, 128, 128), "float64"),
    ("rfftn", (128, 128, 128), "float32"),
]
ROUNDS = 21
SECONDS_A_SAMPLE = 0.02
BACK_END: Any = wefft.scipy_backend  # SciPy's type stubs allow only a class


def sample(call: Callable[[], object]) -> float:
    call()
    count = max(2, round(SECONDS_A_SAMPLE / timeit.timeit(call, number=1)))
    return timeit.timeit(call, number=count) / count


def race(name: str, shape: tuple[int, ...], dtype: str) -> list[float]:
    """Median seconds a call. The contenders take turns, so that noise hits them alike."""
    x = np.random.default_rng(0).standard_normal(shape).astype(dtype)
    ours = getattr(wefft.fft, name)
    theirs = functools.partial(getattr(scipy.fft, name), x)
    wanted, out = theirs(), ours(x)
    assert np.abs(out - wanted).max() <= 20 * np.finfo(dtype).eps * np.abs(wanted).max()
    direct, planned = functools.partial(ours, x), functools.partial(wefft.Plan(ours, x), x, out)
    rounds = []
    for _ in range(ROUNDS):
        with scipy.fft.set_backend(BACK_END, only=True):
            behind_scipy = sample(theirs)
        rounds.append((sample(theirs), sample(direct), behind_scipy, sample(planned)))
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    print(f"Microseconds a call, with SciPy {scipy.__version__}\n")
    print("| Call | scipy.fft | wefft.fft | Back end | Plan with out | scipy.fft / wefft.fft |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for name, shape, dtype in CASES:
        times = race(name, shape, dtype)
        cells = " | ".join(f"{1e6 * t:,.{0 if t > 1e-4 else 1}f}" for t in times)
        size = "x".join(map(str, shape))
        print(f"| {name}, {size} {dtype} | {cells} | {times[0] / times[1]:.2f} |")


if __name__ == "__main__":
    main()
