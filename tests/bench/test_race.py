"""Runs `wefft bench` and bench/report.py as a user would.

The environment names the program in WEFFT, and the module of direct_peer.c in DIRECT_PEER.
"""

import ctypes.util
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

DIRECT_PEER = os.environ["DIRECT_PEER"]
REPORT = Path(__file__).parents[2] / "bench" / "report.py"

# Larger than all the sampled windows together.
LINES = "c2c:f64:4,batch=5000"


@pytest.fixture
def results(tmp_path: Path) -> Path:
    return tmp_path / "results.json"


def bench(results: Path, *arguments: str, fault: str = "") -> subprocess.CompletedProcess[str]:
    command = [os.environ["WEFFT"], "bench", "--device", "cpu", "--json", str(results), *arguments]
    environment = {**os.environ, "TEST_PEER_FAULT": fault}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def read(results: Path) -> Any:
    return json.loads(results.read_text(encoding="utf-8"))


def report(results: Path, *arguments: str) -> str:
    command = [sys.executable, str(REPORT), str(results), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.skipif(
    not (ctypes.util.find_library("fftw3") and ctypes.util.find_library("fftw3f")),
    reason="FFTW is not installed",
)
def test_fftw_gets_a_ratio_for_every_kind_and_layout(results: Path) -> None:
    problems = [
        "c2c:f32:16,batch=3",
        "c2c:f64:6x5,backward,inplace",
        "c2c:f64:12,batch=4,stride=5",
        "r2c:f32:4x10",
        "r2c:f64:9,batch=2,inplace",
        "c2r:f32:4x6,batch=2",
        "c2r:f64:3x7,inplace",
        "dct1+dct2+dct3+dct4:f32:3x4x5x6,batch=2",
        "dst1+dst2+dst3+dst4:f64:3x4x5x6,inplace",
    ]
    finished = bench(results, *problems, "--peers", "fftw,fftw-dropin")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    run = read(results)
    assert "FFTW_MEASURE" in run["peers"]["fftw"]
    assert "wefft" in run["peers"]["fftw-dropin"]
    assert "wefft" not in run["peers"]["fftw"]
    assert run["description"] in finished.stdout
    assert [row["problem"] for row in run["rows"]] == problems
    for row in run["rows"]:
        assert row["wefft"]["passes"] >= 1
        assert list(row["peers"]) == ["copy", "fftw", "fftw-dropin"]
        for peer in row["peers"].values():
            assert peer["ratio"] == pytest.approx(peer["seconds"] / row["wefft"]["seconds"], 1e-4)


def test_a_correct_peer_gets_a_ratio(results: Path) -> None:
    assert bench(results, LINES, "--peers", DIRECT_PEER).returncode == 0
    assert read(results)["rows"][0]["peers"]["direct"]["ratio"] > 0


@pytest.mark.parametrize("fault", ["last-element", "nan", "idle"])
def test_a_wrong_peer_is_caught(results: Path, fault: str) -> None:
    finished = bench(results, LINES, "--peers", DIRECT_PEER, fault=fault)
    assert finished.returncode == 1
    assert "direct DISAGREES" in finished.stdout
    assert list(read(results)["rows"][0]["peers"]["direct"]) == ["disagrees"]


@pytest.mark.parametrize(
    ("fault", "reason"), [("no-plan", 'a "refusal" on request'), ("no-run", "a failure on request")]
)
def test_a_failing_peer_is_skipped_with_its_reason(results: Path, fault: str, reason: str) -> None:
    finished = bench(results, LINES, "--peers", DIRECT_PEER, fault=fault)
    assert finished.returncode == 0
    assert f"direct skipped: {reason}" in finished.stdout
    peers = read(results)["rows"][0]["peers"]
    assert peers["direct"] == {"skipped": reason}
    assert "ratio" in peers["copy"]


def test_a_peer_without_r2r_sits_out(results: Path) -> None:
    assert bench(results, "dct2:f64:8", "--peers", DIRECT_PEER).returncode == 0
    peers = read(results)["rows"][0]["peers"]
    assert peers["direct"] == {"skipped": "not raced on a DCT or DST"}
    assert "ratio" in peers["copy"]


def test_a_missing_peer_is_named(results: Path) -> None:
    module = str(results.with_name("absent.so"))
    finished = bench(results, LINES, "--peers", module)
    assert finished.returncode == 0
    assert f"{module}: not found" in finished.stdout
    assert list(read(results)["missing_peers"]) == [module]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["gpu/nothing"], "neither a suite"),
        ([LINES, "--peers", "cufft"], "no peer 'cufft' on cpu"),
        (["c2c:f32:8,split"], "split arrays"),
        (["c2c:f32:4000000000x4000000000x4000000000"], "too large"),
    ],
)
def test_bad_arguments_are_explained(results: Path, arguments: list[str], cause: str) -> None:
    finished = bench(results, *arguments)
    assert finished.returncode == 1
    assert cause in finished.stderr
    assert not results.exists()


def test_report_gives_the_geometric_mean_and_the_worst(results: Path) -> None:
    bench(results, "c2c:f64:4", "c2c:f64:8", "--peers", DIRECT_PEER)
    run = read(results)
    run["rows"][0]["peers"]["direct"]["ratio"] = 0.5
    run["rows"][1]["peers"]["direct"]["ratio"] = 8
    results.write_text(json.dumps(run), encoding="utf-8")
    assert "| given | 2 | 2.00 (0.50) |" in report(results, "--summary")


def test_report_shows_a_disagreement(results: Path) -> None:
    bench(results, LINES, "--peers", DIRECT_PEER, fault="nan")
    tables = report(results)
    assert "**1 disagree**" in tables
    assert "**disagrees**" in tables


def test_plot_names_the_peer(results: Path) -> None:
    pytest.importorskip("matplotlib")
    bench(results, LINES, "--peers", DIRECT_PEER)
    picture = results.with_suffix(".svg")
    report(results, "--plot", str(picture))
    assert "against direct" in picture.read_text(encoding="utf-8")
