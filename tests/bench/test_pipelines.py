"""Runs `wefft bench` and `wefft explain` on pipelines. WEFFT names the program."""

import ctypes.util
import json
import os
import subprocess
from pathlib import Path

import pytest

WORDS = [
    "pme:f32:16x12x28",
    "pme:f32:5x6x9,sums,inplace",
    "pme:f64:9x7x10,sums",
    "potential:f64:12x15x16,batch=3",
    "density:f64:9x10x15",
    "convolve:f32:64,batch=5",
    "convolve:f64:6x15,real",
    "convolve:f32:6x5x8,padded,batch=2",
    "convolve:f64:11,padded",
]


def wefft(*arguments: str) -> subprocess.CompletedProcess[str]:
    command = [os.environ["WEFFT"], *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.skipif(
    not (ctypes.util.find_library("fftw3") and ctypes.util.find_library("fftw3f")),
    reason="FFTW is not installed",
)
def test_every_pipeline_agrees_with_fftw_and_loops(tmp_path: Path) -> None:
    results = tmp_path / "results.json"
    words = [*WORDS, "c2c:f32:16"]
    finished = wefft("bench", *words, "--device", "cpu", "--peers", "fftw", "--json", str(results))
    assert finished.returncode == 0, finished.stdout + finished.stderr
    rows = json.loads(results.read_text(encoding="utf-8"))["rows"]
    assert [row["problem"] for row in rows] == words
    for row in rows:
        assert row["wefft"]["passes"] >= 1
        assert row["peers"]["fftw"]["ratio"] > 0


@pytest.mark.parametrize("word", WORDS)
def test_explain_prints_the_passes(word: str) -> None:
    finished = wefft("explain", word, "--device", "cpu")
    assert finished.returncode == 0, finished.stderr
    assert finished.stdout.startswith(f"{word} on cpu")
    assert "pass" in finished.stdout
    assert ("plan 2 of 2" in finished.stdout) == word.startswith("density")


@pytest.mark.parametrize("word", ["pme:f32:8x6x4", "density:f32:4x3x5", "convolve:f32:4x6,padded"])
def test_explain_prints_a_targets_source(word: str) -> None:
    if wefft("explain", "c2c:f32:2", "--target", "cuda:sm_90").returncode != 0:
        pytest.skip("NVRTC is not installed")
    finished = wefft("explain", word, "--target", "cuda:sm_90", "--source")
    assert finished.returncode == 0, finished.stderr
    assert "__global__" in finished.stdout


@pytest.mark.parametrize("command", ["bench", "explain"])
def test_a_bad_word_is_explained(command: str) -> None:
    finished = wefft(command, "pme:f32:8x8x8,real", "--device", "cpu")
    assert finished.returncode == 1
    assert "pme takes sums or inplace" in finished.stderr
