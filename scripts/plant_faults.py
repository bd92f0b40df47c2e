#!/usr/bin/env python3
"""Plants faults in a scratch copy of the tree, one at a time, and shows which tests catch each.

It fails if a fault survives, or if the text that one replaces is no longer there. It needs what
`make test` installs.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
JOBS = str(os.cpu_count() or 1)


@dataclass(frozen=True)
class Suite:
    """Some of CI's tests, and what builds them. All of them would take minutes for each fault."""

    sanitizer: str
    targets: tuple[str, ...]
    tests: tuple[str, ...]

    @property
    def folder(self) -> str:
        return f"build-{self.sanitizer or 'test'}"


@dataclass(frozen=True)
class Fault:
    name: str
    suite: Suite
    file: str
    right: str
    wrong: str
    evidence: str = ""  # what the failure must say


CPU = Suite(
    "",
    ("wefft_cli", "cpu_threads", "test_random_ops", "test_convolve"),
    ("verify_cpu_random", "verify_cpu_threads", "cpu_threads", "ops_cpu", "test_convolve_random"),
)
GPU = Suite(
    "",
    ("wefft_cli", "test_random_ops"),
    ("verify_oclgrind_sweep", "verify_oclgrind_random", "ops_clusters"),
)
ADDRESS = Suite("address", ("wefft_cli",), ("sanitized_random", "sanitized_r2r"))
THREAD = Suite("thread", ("stress",), ("sanitized_threads", "sanitized_threads_on_the_pool"))

# The sanitizers' faults change no result, or hardly ever.
FAULTS = (
    Fault(
        "cpu-twiddle",  # the last entry of a stage's table
        CPU,
        "src/cpu/stages.c",
        "wf_scaled_root(&roots, i * k, ",
        "wf_scaled_root(&roots, i * k + (i == plan->radix - 1 && k == count - 1), ",
    ),
    Fault(
        "cpu-barrier",  # a pass starts while the last worker is still in the one before
        CPU,
        "src/cpu/pool.c",
        "while (work.finished < count)",
        "while (work.finished < count - 1)",
    ),
    Fault(
        "cpu-ragged-tile",  # a short last block loses a line
        CPU,
        "src/cpu/program.c",
        "last_lines = lines - (blocks - 1) * step;",
        "last_lines = lines - (blocks - 1) * step - (blocks > 1 && lines % step > least);",
    ),
    Fault(
        "cpu-scale",  # only where no butterfly has carried it
        CPU,
        "src/cpu/chain.c",
        "append_scale(build, false);",
        "",
    ),
    Fault(
        "gpu-twiddle",  # the last entry of each table
        GPU,
        "src/gpu/constants.c",
        "wf_multiply_mod(i, run->step, run->order)",
        "wf_multiply_mod(i + (i == run->count - 1), run->step, run->order)",
    ),
    Fault(
        "gpu-barrier",  # the one before the third phase
        GPU,
        "src/gpu/emit_pass.c",
        "if (i > 0)\n",
        "if (i > 0 && i != 2)\n",
    ),
    Fault(
        "gpu-ragged-tile",  # a short last block takes a line too many
        GPU,
        "src/gpu/emit_index.c",
        '" && line < end_line"',
        '" && line <= end_line"',
    ),
    Fault(
        "gpu-scale",  # only in kernels of several phases
        GPU,
        "src/gpu/emit_steps.c",
        "        emit_scale(emitter);",
        "        if (emitter->kernel->phase_count == 1) emit_scale(emitter);",
    ),
    Fault(
        "address-overrun",  # a table is one entry short
        ADDRESS,
        "src/cpu/stages.c",
        "wf_start_twiddles(build, count * (plan->radix - 1),",
        "wf_start_twiddles(build, count * (plan->radix - 1) - 1,",
        "ERROR: AddressSanitizer",
    ),
    Fault(
        "undefined-shift",  # by 64 more, which processors ignore
        ADDRESS,
        "src/base/roots.c",
        "exponent >> source->fine_bits]",
        "exponent >> (source->fine_bits + 64)]",
        "runtime error: shift exponent",
    ),
    Fault(
        "thread-race",  # the pool counts a finished task outside its lock
        THREAD,
        "src/cpu/pool.c",
        "    pthread_mutex_lock(&lock);\n    if (++work->finished == work->count)",
        "    int count = work->count, finished = ++work->finished;\n"
        "    pthread_mutex_lock(&lock);\n    if (finished == count)",
        "ThreadSanitizer: data race",
    ),
)


def run_or_exit(tree: Path, *command: str) -> str:
    result = subprocess.run(command, cwd=tree, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{result.stdout[-2000:]}{result.stderr[-4000:]}")
    return result.stdout


def copy_tree(tree: Path) -> None:
    listing = run_or_exit(ROOT, "git", "ls-files", "--cached", "--others", "--exclude-standard")
    for name in listing.splitlines():
        if (ROOT / name).is_file():
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tree / name)


def failing_tests(tree: Path, suite: Suite, evidence: str = "") -> list[str]:
    """Builds and runs the suite. A test that is skipped, missing or too slow proves nothing."""
    run_or_exit(tree, "cmake", "--build", suite.folder, "-j", JOBS, "--target", *suite.targets)
    names = f"^({'|'.join(suite.tests)})$"
    command = ["ctest", "-j", JOBS, "--timeout", "600", "--output-on-failure", "-R", names]
    report = subprocess.run(
        command, cwd=tree / suite.folder, capture_output=True, errors="replace", check=False
    ).stdout
    verdicts = dict(re.findall(r"Test +#\d+: (\S+) \.* *\**(\w+)", report))
    for test in suite.tests:
        if verdicts.get(test) not in ("Passed", "Failed", "Exception", "Subprocess"):
            sys.exit(f"{test} did not run to its end:\n{report}")
    return [test for test in suite.tests if verdicts[test] != "Passed" and evidence in report]


def prepare(tree: Path, suite: Suite) -> None:
    options = ["-DWEFFT_TESTS=ON", "-DWEFFT_WERROR=ON", f"-DWEFFT_SANITIZE={suite.sanitizer}"]
    run_or_exit(tree, "cmake", "-S", ".", "-B", suite.folder, *options)
    if failing := failing_tests(tree, suite):
        sys.exit(f"With no fault planted, these fail: {', '.join(failing)}")


def catchers(tree: Path, fault: Fault) -> list[str]:
    file = tree / fault.file
    original = file.read_text()
    file.write_text(original.replace(fault.right, fault.wrong))
    try:
        return failing_tests(tree, fault.suite, fault.evidence)
    finally:
        file.write_text(original)


def choose_faults() -> list[Fault]:
    known = {fault.name: fault for fault in FAULTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", help=f"of {', '.join(known)}; default: all")
    names = parser.parse_args().faults or list(known)
    for name in names:
        if name not in known:
            parser.error(f"there is no fault called {name}")
    return [known[name] for name in names]


def main() -> int:
    faults = choose_faults()
    for fault in faults:
        if (count := (ROOT / fault.file).read_text().count(fault.right)) != 1:
            sys.exit(f"{fault.name} no longer applies: {fault.file} has its text {count} times")
    survivors = 0
    with tempfile.TemporaryDirectory(prefix="wefft-planted-") as folder:
        tree = Path(folder)
        copy_tree(tree)
        os.environ["CCACHE_BASEDIR"] = folder  # where ccache is in use, it then serves the copy
        for suite in dict.fromkeys(fault.suite for fault in faults):
            prepare(tree, suite)
            for fault in (fault for fault in faults if fault.suite == suite):
                tests = catchers(tree, fault)
                survivors += not tests
                print(f"{fault.name:20} {', '.join(tests) or 'SURVIVED'}", flush=True)
    print(f"{len(faults) - survivors} of {len(faults)} faults were caught")
    return 1 if survivors else 0


if __name__ == "__main__":
    sys.exit(main())
