"""Every command, flag and word of a PROBLEM that scripts may use. Add to these; never take away."""

import os
import re
import subprocess
from pathlib import Path

import pytest

TRANSFORM = "--inverse --real --axes=0 --length=1 --norm=ortho --device=cpu"
FLAGS = {
    "wefft transform": TRANSFORM,
    "wefft explain": "--source --device=cpu --target=cuda:sm_90",
    "wefft precompile": "--target=cuda:sm_90 --out=plans --variants --jobs=1",
    "wefft verify": "--sweep=1-2 --random=1 --seed=1 --kinds=c2c --precisions=f32"
    " --max-elements=1 --device=cpu --jobs=1 --threads=1 --quick --verbose",
    "wefft bench": "--device=cpu --peers=copy --json=times --threads=1 --seed=1 --jobs=1",
    "wefft-mpi transform": TRANSFORM,
    "wefft-mpi verify": "--random=1 --seed=1 --max-elements=1 --device=cpu",
    "wefft-mpi bench": "--transposed --alone --milliseconds=1 --device=cpu",
    "wefft-mpi model": "--ranks=4 --transposed --gpu",
}
PROBLEMS = [
    "c2c:f32:8,batch=2,stride=2,forward,inplace,measure,scale=0.5",
    "c2c:f64:4x6,axes=0+1,istrides=6/1,ostrides=1/4,backward,split,overwrite,caller-workspace",
    "r2c:f16:8,split-out",
    "c2r:bf16:8,split-in",
    "dct1+dct2+dct3+dct4:f32:2x2x2x2",
    "dst1+dst2+dst3+dst4:f32:2x2x2x2",
    "pme:f32:8x8x8,sums,inplace",
    "potential:f64:8x8x8,batch=2",
    "density:f64:8x8x8",
    "convolve:f32:8,batch=2,real",
    "convolve:f32:8,padded",
]


def run(command, *arguments):
    program, name = command.split()
    if program == "wefft":
        start = [os.environ["WEFFT"]]
    elif "WEFFT_MPI" in os.environ:
        start = [Path(__file__).parents[1] / "mpi/mpirun.sh", "1", os.environ["WEFFT_MPI"]]
    else:
        pytest.skip("wefft was built without MPI")
    return subprocess.run([*start, name, *arguments], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("command", FLAGS)
def test_each_flag_is_accepted(command):
    """Flags are read in order, so an error that names the last one clears the others."""
    assert "unknown option '--last'" in run(command, *FLAGS[command].split(), "--last").stderr


@pytest.mark.parametrize("command", FLAGS)
def test_help_lists_just_these_flags(command):
    listed = re.findall(r"^  (--[\w-]+)", run(command, "--help").stdout, re.MULTILINE)
    assert sorted(listed) == sorted(re.findall(r"--[\w-]+", FLAGS[command]))


@pytest.mark.parametrize("problem", PROBLEMS)
def test_each_problem_is_planned(wefft, problem):
    assert "pass" in wefft.output("explain", problem, "--device", "cpu")
