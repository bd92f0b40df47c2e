"""Precompiled directories, read by a card that loads kernels but never runs them."""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SMOOTH = "c2c:f32:60,batch=5000"
LARGE_TABLES = "c2c:f64:100003"
PROBLEMS = [SMOOTH, LARGE_TABLES, "dct2:f32:16", "pme:f32:8x8x8", "convolve:f32:32"]
IDLE_CARD = {"LD_LIBRARY_PATH": str(Path(os.environ["IDLE_CUDA"]).parent)}
NO_COMPILER = {
    "LD_PRELOAD": os.environ["HIDE_COMPILERS"],
    "ASAN_OPTIONS": "verify_asan_link_order=0",
}


def run(*command, **variables):
    environment = os.environ | IDLE_CARD | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def wefft(*arguments, **variables):
    return run(os.environ["WEFFT"], *arguments, **variables)


def plan_of(problem, *where, **variables):
    result = wefft("explain", problem, "--source", *(where or ("--device", "cuda")), **variables)
    assert result.returncode == 0, result.stderr
    return result.stdout[result.stdout.index("\npasses:") :]


def precompile(directory, *arguments, target="cuda:sm_90", **variables):
    result = wefft("precompile", *arguments, "--target", target, "--out", directory, **variables)
    if "NVRTC 11.2 or later" in result.stderr:
        pytest.skip("NVRTC is not installed")
    assert result.returncode == 0, result.stderr
    return {"WEFFT_CACHE": f"read-only:{directory}"}


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("site") / "new" / "plans"


@pytest.fixture(scope="module")
def cache(directory):
    return precompile(directory, *PROBLEMS)


@pytest.mark.parametrize("problem", PROBLEMS)
def test_any_card_of_the_architecture_needs_no_compiler(cache, problem):
    expected = plan_of(problem, "--target", "cuda:sm_90", **cache)
    for processors in ("132", "3"):
        assert plan_of(problem, IDLE_CUDA_PROCESSORS=processors, **cache, **NO_COMPILER) == expected


def test_a_card_and_its_target_make_the_same_plan(cache):
    assert plan_of(SMOOTH) == plan_of(SMOOTH, **cache, **NO_COMPILER)


def test_a_writable_directory_does_not_change_a_cards_plan(cache, directory, tmp_path):
    shutil.copytree(directory, tmp_path / "copy")
    small = {"IDLE_CUDA_PROCESSORS": "3"}
    own = plan_of(SMOOTH, **small)
    assert own != plan_of(SMOOTH, **small, **cache)
    assert own == plan_of(SMOOTH, WEFFT_CACHE=str(tmp_path / "copy"), **small)


@pytest.mark.parametrize(
    ("problem", "card"), [("c2c:f32:50", {}), (LARGE_TABLES, {"IDLE_CUDA_LOCAL_BYTES": "1024"})]
)
def test_a_miss_without_a_compiler_is_a_clear_error(cache, directory, problem, card):
    result = wefft("explain", problem, "--device", "cuda", **cache, **card, **NO_COMPILER)
    assert result.returncode == 1
    assert (
        f"not in the kernel cache ({directory}), and there is no compiler: NVRTC" in result.stderr
    )


def test_auto_takes_a_card_without_a_compiler_only_with_a_named_directory(cache):
    listing = wefft("devices", **NO_COMPILER).stdout
    assert "no NVRTC" in listing
    assert "is cuda:0" not in listing
    assert "is cuda:0" in wefft("devices", **cache, **NO_COMPILER).stdout


def test_variants_serve_the_cufft_drop_in(cache, tmp_path):
    variants = precompile(tmp_path, "c2c:f32:8", "--variants")
    assert run(sys.executable, __file__, **variants, **NO_COMPILER).stdout == "0\n"
    setup_failed = "7\n"
    assert run(sys.executable, __file__, **cache, **NO_COMPILER).stdout == setup_failed


def test_hip_plans_over_the_test_library(tmp_path):
    rocm = {"ROCM_PATH": os.environ["HIP_ON_CUDA"]}
    problem = "r2c:f16:12x10,batch=100"
    hip_cache = precompile(tmp_path, problem, target="hip:gfx90a", **rocm)
    assert "gfx90a:sramecc+:xnack-" in wefft("devices", **rocm).stdout
    assert "_Float16" in plan_of(problem, "--device", "hip", **hip_cache, **rocm, **NO_COMPILER)
    assert "__launch_bounds__" in plan_of(problem, "--device", "hip", **rocm)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--target", "cuda:sm_90", "--out", "/dev/null/x"], "expected one or more problems"),
        (["c2c:f32:8", "--out", "/dev/null/x"], "--target"),
        (["c2c:f32:8", "--target", "cuda:sm_90"], "--out"),
        (["c2c:f32:8", "--target", "opencl:0", "--out", "/dev/null/x"], "is unknown"),
        (["c2c:f31:8", "--target", "cuda:sm_90", "--out", "/dev/null/x"], "f31"),
        (["c2c:f32:8", "--target", "cuda:sm_90", "--out", "/dev/null/x"], "Not a directory"),
    ],
)
def test_bad_arguments(cache, arguments, cause):
    result = wefft("precompile", *arguments)
    assert result.returncode == 1
    assert cause in result.stderr


if __name__ == "__main__":
    C2C = 0x29
    drop_in = ctypes.CDLL(os.environ["DROP_IN"])
    print(drop_in.cufftPlan1d(ctypes.byref(ctypes.c_int()), 8, C2C, 1))
