#!/usr/bin/env python3
"""Fits the GPU model's rates to the kernels that wefft_sample timed."""

import argparse
import ctypes
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

GPU_SOURCE = Path(__file__).resolve().parents[2] / "src" / "gpu"

# How firmly a rate is held to its old value, and how much more it matters to order the shapes of
# one pass than to get its time right.
ANCHORING = 0.08
ORDER_WEIGHT = 1.5

# The search seeks out the shapes that the model flatters, so those errors count for more.
OPTIMISM_WEIGHT = 1.5

Vector = NDArray[np.float64]


@dataclass
class Kernels:
    group: NDArray[np.int64]
    seconds: Vector
    problems: list[str]
    shapes: list[str]

    def groups(self) -> list[NDArray[np.intp]]:
        return [np.flatnonzero(self.group == group) for group in np.unique(self.group)]


def rate_names() -> list[str]:
    """The fields of model_rates, in the order of their declaration."""
    header = re.sub(r"/\*.*?\*/", "", (GPU_SOURCE / "model_rates.h").read_text(), flags=re.S)
    side, whole = (
        [name for line in re.findall(r"double ([^;]*);", body) for name in re.findall(r"\w+", line)]
        for body in re.findall(r"struct \w+ \{(.*?)\}", header, flags=re.S)
    )
    return [f"sides[{i}].{name}" for i in range(2) for name in side] + whole


def load(module: ctypes.CDLL, files: list[Path]) -> Kernels:
    module.load_records.restype = ctypes.c_bool
    with tempfile.NamedTemporaryFile("r") as listing:
        for file in files:
            if not module.load_records(bytes(file), listing.name.encode()):
                raise SystemExit(f"cannot read {file}")
        rows = [line.rstrip().split(" ", 3) for line in listing]
    return Kernels(
        np.array([int(row[0]) for row in rows]),
        np.array([float(row[1]) for row in rows]),
        [row[2] for row in rows],
        [row[3] for row in rows],
    )


def predict(module: ctypes.CDLL, kernels: Kernels) -> Vector:
    seconds = np.zeros_like(kernels.seconds)
    module.predict(ctypes.c_void_p(seconds.ctypes.data))
    return np.minimum(seconds, 10 * kernels.seconds)


def fit(module: ctypes.CDLL, kernels: Kernels, rates: Vector) -> None:
    start = np.log(rates)
    best = np.zeros_like(kernels.seconds)
    for members in kernels.groups():
        best[members] = kernels.seconds[members].min()
    weights = np.sqrt(best / kernels.seconds)  # slow shapes need only be known to be slow

    def residuals(change: Vector) -> Vector:
        rates[:] = np.exp(start + change)
        errors = np.log(predict(module, kernels) / kernels.seconds)
        errors *= np.where(errors < 0, OPTIMISM_WEIGHT, 1)
        totals = np.maximum(np.bincount(kernels.group, weights), 1e-9)
        means = np.bincount(kernels.group, weights * errors) / totals
        order_errors = ORDER_WEIGHT * (errors - means[kernels.group])
        return np.concatenate([weights * errors, weights * order_errors, ANCHORING * change])

    found = least_squares(residuals, 0 * start, loss="soft_l1", f_scale=0.04, max_nfev=20)
    residuals(found.x)


def report(module: ctypes.CDLL, kernels: Kernels, worst: int) -> None:
    """Regret is the time of the shape that the model picks, over that of the best one timed."""
    predicted = predict(module, kernels)
    regrets = []
    for members in kernels.groups():
        picked = members[predicted[members].argmin()]
        best = members[kernels.seconds[members].argmin()]
        regrets.append((kernels.seconds[picked] / kernels.seconds[best], picked, best))
    for regret, picked, best in sorted(regrets, reverse=True)[:worst]:
        print(f"{regret:.2f} {kernels.problems[picked]}")
        for label, i in (("picked", picked), ("best", best)):
            times = f"{kernels.seconds[i] * 1e6:7.1f} us, model {predicted[i] * 1e6:7.1f}"
            print(f"  {label:6} {times}  {kernels.shapes[i]}")
    error = np.median(np.abs(np.log(predicted / kernels.seconds)))
    mean_regret = np.exp(np.mean([np.log(regret[0]) for regret in regrets]))
    print(f"{len(predicted)} kernels: median error {error:.3f}, mean regret {mean_regret:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", help="the wefft_predict library, built from the current source")
    parser.add_argument("samples", nargs="+", type=Path)
    parser.add_argument("--worst", type=int, default=10, help="how many poor picks to list")
    parser.add_argument("--write", action="store_true", help="replace src/gpu/model_rates.inc")
    arguments = parser.parse_args()

    module = ctypes.CDLL(arguments.module)
    module.rates.restype = ctypes.POINTER(ctypes.c_double)
    names = rate_names()
    rates = np.ctypeslib.as_array(module.rates(), (len(names),))
    kernels = load(module, arguments.samples)
    report(module, kernels, 0)
    fit(module, kernels, rates)
    report(module, kernels, arguments.worst)
    if arguments.write:
        lines = [f".{name} = {rate:.4g},\n" for name, rate in zip(names, rates, strict=True)]
        heading = "/* The values of model_rates.h. bench/tune/fit.py rewrites this file. */\n"
        (GPU_SOURCE / "model_rates.inc").write_text(heading + "".join(lines))


if __name__ == "__main__":
    main()
