#!/usr/bin/env python3
"""Measures the error of wefft, FFTW and cuFFT on the same inputs, and plots it."""

from __future__ import annotations

import argparse
import ctypes
import importlib
import json
import math
import statistics
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import scipy.fft
import wefft
from numpy.typing import NDArray

Array = NDArray[Any]
Transform = Callable[[Array], Array]

PRECISIONS = {"f32": np.complex64, "f64": np.complex128}
BOUNDS = {"smooth": 1.5, "rough": 3.0}
TITLES = {"smooth": "no prime factor above 13", "rough": "a larger prime factor"}
LONGEST_LOG2 = 21
POOLED_POINTS = 1 << 14  # so that short lengths are not judged by a few values
FFTW_FORWARD, FFTW_ESTIMATE = -1, 64
FFTW_PLANNER = threading.Lock()


def family(length: int) -> str:
    for prime in (2, 3, 5, 7, 11, 13):
        while length % prime == 0:
            length //= prime
    return "smooth" if length == 1 else "rough"


def choose_lengths() -> list[int]:
    """In each octave: the power of two, and seeded lengths of both families."""
    random = np.random.default_rng(1)
    lengths = set()
    for octave in range(2, LONGEST_LOG2):
        lengths.add(1 << octave)
        for wanted in ("smooth", "rough", "rough"):
            length = int(random.integers(1 << octave, 2 << octave))
            while family(length) != wanted:
                length += 1
            lengths.add(length)
    return sorted(lengths)


def fftw(lines: Array) -> Array:
    prefix = "fftwf" if lines.dtype == np.complex64 else "fftw"
    library = ctypes.CDLL(f"libfftw3{prefix[4:]}.so.3")
    make_plan = library[f"{prefix}_plan_dft_1d"]
    make_plan.restype = ctypes.c_void_p
    result = np.empty_like(lines)
    line, spectrum = np.empty_like(lines[0]), np.empty_like(lines[0])
    with FFTW_PLANNER:
        plan = ctypes.c_void_p(
            make_plan(len(line), line.ctypes, spectrum.ctypes, FFTW_FORWARD, FFTW_ESTIMATE)
        )
    for number in range(len(lines)):
        line[:] = lines[number]
        library[f"{prefix}_execute"](plan)
        result[number] = spectrum
    with FFTW_PLANNER:
        library[f"{prefix}_destroy_plan"](plan)
    return result


def cufft(lines: Array) -> Array:
    cupy = importlib.import_module("cupy")
    return np.asarray(cupy.fft.fft(cupy.asarray(lines)).get())


CONTENDERS: dict[str, Transform] = {
    "FFTW": fftw,
    "wefft, CPU": lambda lines: np.asarray(wefft.fft.fft(lines)),
    "cuFFT": cufft,
    "wefft, CUDA": lambda lines: np.asarray(wefft.fft.fft(lines, device="cuda")),
}


def measure_one(length: int, precision: str, names: list[str]) -> dict[str, Any]:
    """The relative L2 errors, in units of u sqrt(log2 n)."""
    random = np.random.default_rng(length)
    parts = random.uniform(-1, 1, (2, max(1, POOLED_POINTS // length), length))
    lines = (parts[0] + 1j * parts[1]).astype(PRECISIONS[precision])
    exact = scipy.fft.fft(lines.astype(np.clongdouble))
    unit = np.finfo(lines.dtype).eps / 2 * math.sqrt(math.log2(length)) * np.linalg.norm(exact)
    errors = {name: float(np.linalg.norm(CONTENDERS[name](lines) - exact) / unit) for name in names}
    return {"length": length, "precision": precision, "errors": errors}


def measure(names: list[str]) -> list[dict[str, Any]]:
    with ThreadPoolExecutor() as pool:
        futures = [
            pool.submit(measure_one, length, precision, names)
            for precision in PRECISIONS
            for length in choose_lengths()
        ]
    return [future.result() for future in futures]


def panel(rows: list[dict[str, Any]], precision: str, kind: str) -> list[dict[str, Any]]:
    return [row for row in rows if row["precision"] == precision and family(row["length"]) == kind]


def print_table(rows: list[dict[str, Any]]) -> None:
    names = list(rows[0]["errors"])
    print(f"| c2c | {' | '.join(names)} |\n| --- |{' ---: |' * len(names)}")
    for precision in PRECISIONS:
        for kind in BOUNDS:
            chosen = panel(rows, precision, kind)
            columns = ([row["errors"][name] for row in chosen] for name in names)
            cells = [f"{statistics.median(errors):.2f} ({max(errors):.2f})" for errors in columns]
            print(f"| {precision}, {TITLES[kind]} | {' | '.join(cells)} |")


def plot(rows: list[dict[str, Any]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8.5, 6), layout="constrained")
    grid = figure.subplots(len(PRECISIONS), len(BOUNDS), sharex=True, sharey=True)
    for precision, line in zip(PRECISIONS, grid, strict=True):
        for kind, axes in zip(BOUNDS, line, strict=True):
            chosen = panel(rows, precision, kind)
            for name in rows[0]["errors"]:
                marker = "." if name.startswith("wefft") else "x"
                errors = [row["errors"][name] for row in chosen]
                axes.plot([row["length"] for row in chosen], errors, marker, label=name)
            axes.axhline(BOUNDS[kind], color="grey", linestyle="--", label="wefft's bound")
            axes.set(xscale="log", title=f"{precision}, {TITLES[kind]}")
            axes.grid(alpha=0.25)
    grid[0, 0].set_ylim(bottom=0)
    figure.supylabel("relative L2 error, in units of u √(log₂ n)", fontsize="medium")
    for axes in grid[-1]:
        axes.set_xlabel("length n")
    handles, labels = grid[0, 0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(labels), frameon=False)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a JSON file, which is measured if it is absent")
    parser.add_argument("--cpu-only", action="store_true", help="leave out CUDA and cuFFT")
    parser.add_argument("--plot", type=Path, help="a .png or .svg file to draw; needs matplotlib")
    arguments = parser.parse_args()
    if not arguments.results.exists():
        names = ["FFTW", "wefft, CPU"] if arguments.cpu_only else list(CONTENDERS)
        arguments.results.write_text(json.dumps(measure(names)), encoding="utf-8")
    rows = json.loads(arguments.results.read_text(encoding="utf-8"))
    print_table(rows)
    if arguments.plot:
        plot(rows, arguments.plot)


if __name__ == "__main__":
    main()
