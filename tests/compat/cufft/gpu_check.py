#!/usr/bin/env python3
"""Runs torch.fft, cupy.fft and cuFFT's C interface on cuFFT and on the drop-in, and compares."""

import argparse
import ctypes
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cases
import client
import numpy as np
from cases import Call, Transform

# Each is one process on either library. One precision each keeps CuPy's own compiling short.
GROUPS = (
    *(
        f"{name}-{precision}-{part}"
        for name in ("torch", "cupy")
        for precision in ("f32", "f64")
        for part in "ab"
    ),
    "torch-f16-a",
    "direct",
)
SIDES = ("cufft", "wefft")
PLAN_LINE = "wefft cufft: planned"
SHOWN_FAULTS = 12


def cases_of(group: str, options: argparse.Namespace) -> list[Transform] | list[Call]:
    if group == "direct":
        return list(cases.CALLS)
    generator = random.Random(f"{group} {options.seed}")
    return [cases.random_transform(generator, group.split("-")[1]) for _ in range(options.cases)]


def torch_runner() -> Callable[[Transform], np.ndarray]:
    import torch

    def run(transform: Transform) -> np.ndarray:
        values = transform.input()
        if transform.kind != "r2c":  # NumPy has no complex half
            values = np.stack([values.real, values.imag], -1)
        values = np.ascontiguousarray(values, client.SCALARS[transform.precision])
        tensor = torch.from_numpy(values).cuda()
        if transform.kind != "r2c":
            tensor = torch.view_as_complex(tensor)
        function = getattr(torch.fft, transform.function)
        result = function(tensor, s=transform.lengths, dim=transform.axes, norm=transform.norm)
        if transform.kind == "c2r":
            return result.cpu().numpy().astype(np.float64)
        parts = torch.view_as_real(result).cpu().numpy().astype(np.float64)
        return parts[..., 0] + 1j * parts[..., 1]

    return run


def cupy_runner() -> Callable[[Transform], np.ndarray]:
    import cupy

    def run(transform: Transform) -> np.ndarray:
        dtype = client.SCALARS[transform.precision]
        if transform.kind != "r2c":
            dtype = np.result_type(dtype, np.complex64)
        array = cupy.asarray(np.ascontiguousarray(transform.input(), dtype))
        function = getattr(cupy.fft, transform.function)
        return function(array, s=transform.lengths, axes=transform.axes, norm=transform.norm).get()

    return run


def direct_runner() -> Callable[[Call], np.ndarray]:
    try:
        cufft = client.Library("libcufft.so.12")
    except OSError:
        cufft = client.Library("/usr/local/cuda/lib64/libcufft.so.12")
    gpu = client.Gpu()
    return lambda call: client.run(cufft, gpu, call)


def work(group: str, folder: Path, options: argparse.Namespace) -> None:
    """Leaves each case's result, or its error, in a file of its own."""
    runners = {"torch": torch_runner, "cupy": cupy_runner, "direct": direct_runner}
    run = runners[group.split("-")[0]]()
    for index, case in enumerate(cases_of(group, options)):
        print(case, file=sys.stderr, flush=True)
        try:
            result = run(case)
        except Exception as error:
            (folder / f"{index}.error").write_text(repr(error)[:200], encoding="utf-8")
        else:
            np.save(folder / "partial.npy", result)
            (folder / "partial.npy").rename(folder / f"{index}.npy")


def start_worker(
    group: str, side: str, root: Path, options: argparse.Namespace
) -> subprocess.Popen:
    folder = root / side / group
    folder.mkdir(parents=True)
    environment = {
        **os.environ,
        "WEFFT_LOG": "1",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    if side == "wefft":
        environment["LD_PRELOAD"] = str(options.drop_in.resolve())
    command = [sys.executable, __file__, *sys.argv[1:], "--worker", str(folder)]
    with (folder / "log").open("w") as log:
        return subprocess.Popen(command, env=environment, stdout=log, stderr=log)


def run_workers(root: Path, options: argparse.Namespace) -> list[str]:
    """Returns a line for each worker that did not end well."""
    deadline = time.monotonic() + options.timeout
    workers = {
        (side, group): start_worker(group, side, root, options)
        for group in options.groups
        for side in SIDES
    }
    faults = []
    for (side, group), worker in workers.items():
        try:
            ending = f"exit status {worker.wait(max(0, deadline - time.monotonic()))}"
        except subprocess.TimeoutExpired:
            worker.kill()
            worker.wait()
            ending = "ran out of time"
        if worker.returncode != 0:
            faults.append(f"{group} on {side}: {ending}: {read_log(root, side, group)[-300:]}")
    return faults


def read_log(root: Path, side: str, group: str) -> str:
    return (root / side / group / "log").read_text(encoding="utf-8", errors="replace")


def read_result(folder: Path, index: int) -> np.ndarray | str:
    if (folder / f"{index}.npy").exists():
        return np.load(folder / f"{index}.npy")
    error = folder / f"{index}.error"
    return error.read_text(encoding="utf-8") if error.exists() else "not run"


def compare(transform: Transform, theirs: np.ndarray | str, ours: np.ndarray | str) -> float:
    """Where cuFFT gives no result, NumPy's takes its place."""
    if isinstance(ours, str):
        return np.inf
    return cases.difference(ours, transform.answer() if isinstance(theirs, str) else theirs)


def against_numpy(transform: Transform, result: np.ndarray | str) -> str:
    if isinstance(result, str):
        return result
    return f"{cases.difference(result, transform.answer()):.1e} from NumPy"


def judge_group(group: str, root: Path, options: argparse.Namespace) -> list[str]:
    """Prints the group's line of the summary, and returns its faults."""
    faults, agreed, worst = [], 0, 0.0
    group_cases = cases_of(group, options)
    for index, case in enumerate(group_cases):
        name, transform = (case.name, case.transform) if isinstance(case, Call) else (case, case)
        theirs, ours = (read_result(root / side / group, index) for side in SIDES)
        share = compare(transform, theirs, ours) / cases.TOLERANCES[transform.precision]
        if share > 1:
            sides = (
                f"cuFFT {against_numpy(transform, theirs)}; wefft {against_numpy(transform, ours)}"
            )
            faults.append(f"{group} {name}: {sides}")
        elif isinstance(theirs, str):
            print(f"{group} {name}: right by NumPy, but cuFFT has no result: {theirs}")
        else:
            agreed, worst = agreed + 1, max(worst, share)
    their_plans, our_plans = (read_log(root, side, group).count(PLAN_LINE) for side in SIDES)
    if their_plans > 0 or our_plans == 0 or agreed == 0:
        faults.append(f"{group}: the two libraries were not compared")
    print(
        f"{group:12} {agreed} of {len(group_cases)} agree, within {worst:.3f} of the tolerance;",
        f"wefft logged {our_plans} plans",
    )
    return faults


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drop_in", type=Path, help="the path of wefft's libcufft.so.12")
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=GROUPS)
    parser.add_argument("--cases", type=int, default=34, help="in each random group")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--timeout", type=float, default=120, help="in seconds, for the whole run")
    parser.add_argument("--logs", type=Path, help="a file for the workers' logs")
    parser.add_argument("--worker", type=Path, help=argparse.SUPPRESS)
    return parser.parse_args()


def main() -> int:
    options = read_options()
    if options.worker:
        work(options.worker.name, options.worker, options)
        return 0
    ctypes.CDLL(options.drop_in.resolve())  # LD_PRELOAD only warns if it cannot be loaded
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        faults = run_workers(root, options)
        for group in options.groups:
            faults += judge_group(group, root, options)
        if options.logs:
            logs = [
                f"== {group} on {side}\n{read_log(root, side, group)}"
                for group in options.groups
                for side in SIDES
            ]
            options.logs.write_text(
                "".join(logs) + "\n".join(["== faults", *faults]), encoding="utf-8"
            )
    print(
        *faults[:SHOWN_FAULTS],
        f"{len(faults)} faults in {time.monotonic() - start:.0f} s",
        sep="\n",
    )
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
