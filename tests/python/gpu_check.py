"""Runs checks.py on an NVIDIA GPU, for CuPy, PyTorch, JAX and NumPy, in many processes at once.

usage: PYTHONPATH=BUILD/python gpu_check.py [FRAMEWORK CHECK...]
"""

import faulthandler
import importlib.util
import os
import subprocess
import sys
import tempfile
import time
import traceback

import checks
import frameworks
import references

SECONDS = int(
    os.environ.get("WEFFT_TEST_SECONDS", "38")
)  # then a process shows its stack, and ends
KINDS = {
    "cupy": frameworks.CuPy,
    "torch": lambda: frameworks.Torch("cuda"),
    "jax": lambda: frameworks.Jax("gpu"),
    "numpy": lambda: frameworks.NumPy("cuda"),
    "pyopencl": frameworks.PyOpenCL,
}
ON_STREAMS = [checks.check_no_copy, checks.check_stream_order]
OWN_CHECKS = {
    "cupy": [ON_STREAMS],
    "torch": [
        [*ON_STREAMS, checks.check_torch_graph],
        [checks.check_complex_gradients, checks.check_gradients_on_a_stream],
        [checks.check_real_gradients],
    ],
    "jax": [[checks.check_jax_no_copy, checks.check_jax_order]],
}


def run_check(framework, kind, name):
    """Goes on after a wrong value, to show them all. Returns whether the check passed."""
    start, shares, failures = time.monotonic(), [0], []

    def compare_and_go_on(*args, **kwargs):
        try:
            shares.append(references.assert_close(*args, **kwargs))
        except AssertionError as error:
            failures.append("".join(traceback.format_stack()[-4:-1]) + str(error))

    checks.assert_close = compare_and_go_on
    try:
        getattr(checks, name)(kind)
    except Exception:
        failures.append(traceback.format_exc())
    verdict = (
        f"{'FAILED' if failures else 'ok':6} {time.monotonic() - start:4.1f} s  "
        f"{framework}: {name}; the largest error that passed is {max(shares):.0%} of its bound"
    )
    print(*failures, verdict, sep="\n", flush=True)
    return not failures


def run_checks(framework, names):
    kind = KINDS[framework]()
    return sum(not run_check(framework, kind, name) for name in names)


def run_all():
    # JAX would otherwise take three quarters of the card in each process.
    environment = dict(os.environ, XLA_PYTHON_CLIENT_PREALLOCATE="false", OMP_NUM_THREADS="1")
    jobs = []
    with tempfile.TemporaryDirectory() as folder:
        for framework in KINDS:
            if not importlib.util.find_spec(framework):
                print(f"skipped: {framework} is not installed")
                continue
            thirds = [checks.EVERY_KIND[start::3] for start in range(3)]
            for group in thirds + OWN_CHECKS.get(framework, []):
                command = [sys.executable, "-B", __file__, framework, *(c.__name__ for c in group)]
                with open(f"{folder}/{len(jobs)}", "w") as log:
                    jobs.append(subprocess.Popen(command, stdout=log, stderr=log, env=environment))
        for number, job in enumerate(jobs):
            job.wait()
            with open(f"{folder}/{number}") as log:
                print(log.read(), end="")
            if job.returncode:
                print(f"FAILED with status {job.returncode}: {' '.join(job.args[3:])}")
    passed = sum(job.returncode == 0 for job in jobs)
    print(f"{passed} of {len(jobs)} groups of checks passed")
    return len(jobs) - passed


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(run_all() > 0)
    faulthandler.enable()
    faulthandler.dump_traceback_later(SECONDS, exit=True)
    sys.exit(run_checks(sys.argv[1], sys.argv[2:]) > 0)
