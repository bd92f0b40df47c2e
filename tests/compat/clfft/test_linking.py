"""The drop-in in clFFT's place: its symbols, its declarations, and a program linked to clFFT.

Besides conftest.py's variables, CC names the compiler, REAL_HEADER clFFT.h, and PME_CLIENT the
program built from pme_client.c.
"""

import os
import re
import subprocess
from pathlib import Path

import cases
import numpy as np
import pytest

DROP_IN = Path(os.environ["DROP_IN"])
COMPAT = Path(__file__).parents[3] / "compat"

pytestmark = pytest.mark.usefixtures("real_path")


def run(*command: object, **environment: str) -> subprocess.CompletedProcess:
    words, variables = [str(word) for word in command], {**os.environ, **environment}
    done = subprocess.run(words, env=variables, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done


def exports(library: object) -> set[str]:
    listing = run("nm", "--dynamic", "--defined-only", "--format=posix", library).stdout
    return {line.split()[0] for line in listing.splitlines()}


def test_exports_clffts_functions_and_nothing_else(real_path):
    assert exports(DROP_IN) == {name for name in exports(real_path) if name.startswith("clfft")}


def test_declarations_agree_with_the_real_header(tmp_path):
    """A function declared again with another type does not compile."""
    types = (COMPAT / "clfft/types.h").read_text(encoding="utf-8")
    constants = re.findall(r"(\w+) = (-?\w+)", types)
    assert len(constants) > 40
    lines = ["#include <clFFT.h>", '#include "clfft/functions.h"']
    lines += re.findall(r"^typedef (?!enum).*;$", types, re.MULTILINE)
    lines += [f'_Static_assert({name} == {value}, "{name}");' for name, value in constants]
    source = tmp_path / "declarations.c"
    source.write_text("\n".join(lines) + "\n", encoding="utf-8")
    includes = ("-I", COMPAT, "-isystem", Path(os.environ["REAL_HEADER"]).parent)
    run(os.environ["CC"], "-std=c11", "-fsyntax-only", *includes, source)


def run_pme_client(placement: str, **environment: str) -> tuple[list[np.ndarray], list[str]]:
    """The grid, its spectrum and the grid that came back, without padding; and wefft's log."""
    # In a sanitizer build, a preloaded library comes before the sanitizer's own.
    environment |= {"WEFFT_LOG": "1", "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0"}
    done = run(os.environ["PME_CLIENT"], placement, **environment)
    grid, spectrum, back = np.loadtxt(done.stdout.splitlines()).reshape(3, 4, 5, 8)
    log = re.findall(r"^wefft clfft: (.*) on opencl", done.stderr, re.MULTILINE)
    return [grid[..., :6], spectrum.view("c16"), back[..., :6]], log


@pytest.mark.usefixtures("context")
@pytest.mark.parametrize(
    ("placement", "environment"),
    [
        ("out-of-place", {"LD_LIBRARY_PATH": str(DROP_IN.parent)}),
        ("in-place", {"LD_PRELOAD": str(DROP_IN)}),
    ],
)
def test_gromacs_plans_give_the_same_results(placement, environment):
    (_, real_spectrum, real_back), real_log = run_pme_client(placement)
    (grid, spectrum, back), log = run_pme_client(placement, **environment)
    suffix = " in place" if placement == "in-place" else ""
    assert real_log == []
    assert log == [
        f"planned r2c f32 4x5x6 forward{suffix}",
        f"planned c2r f32 4x5x6 backward{suffix}",
    ]

    bound = cases.Case(grid.shape).bound()
    assert cases.distance(spectrum, np.fft.rfftn(grid)) <= bound
    assert cases.distance(back, grid * grid.size) <= 2 * bound
    assert cases.distance(spectrum, real_spectrum) <= cases.BOUNDS_FROM_CLFFT * bound
    assert cases.distance(back, real_back) <= cases.BOUNDS_FROM_CLFFT * 2 * bound
