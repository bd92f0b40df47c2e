"""The program's help, its handling of bad arguments, and devices, explain and verify."""

import os
import pty
import re

import pytest


def test_version(wefft):
    assert re.fullmatch(r"wefft \d+\.\d+\.\d+\n", wefft.output("--version"))


@pytest.mark.parametrize("command", ["devices", "transform", "explain", "verify", "bench"])
def test_help(wefft, command):
    assert command in wefft.output("--help")
    assert f"usage: wefft {command}" in wefft.output(command, "--help")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("transfrom", "unknown command 'transfrom'"),
        ("devices all", "unexpected argument"),
        ("transform in.npy", "expected two files"),
        ("transform in.npy out.npy --fast", "unknown option '--fast'"),
        ("transform in.npy out.npy --norm", "--norm needs a value"),
        ("transform in.npy out.npy --norm unit", "backward, ortho or forward"),
        ("transform in.npy out.npy --real=yes", "takes no value"),
        ("transform in.npy out.npy --length 0", "--length 0"),
        ("transform in.npy out.npy --axes 0,", "--axes 0,"),
        ("explain", "expected one problem"),
        ("explain c2c:f32:8y8", "shape '8y8'"),
        ("explain c2c:f32:0 --device cpu", "0"),
        ("explain c2c:f32:8 --device cpu --target cuda:sm_90", "not both"),
        ("explain c2c:f32:8 --device abacus", "abacus"),
        ("verify nonsense", "neither a suite nor a problem"),
        ("verify --sweep 9-3", "rising range"),
        ("verify --random 0", "--random 0"),
        ("verify --kinds c2c,dht", "unknown kind 'dht'"),
        ("verify --kinds r2r --precisions f16", "needs f32 or f64"),
        ("verify cpu --precisions bf16", "no problem to check"),
        ("verify c2c:f32:8 --device cuda:63", "cuda"),
    ],
)
def test_bad_arguments(wefft, arguments, cause):
    assert cause.lower() in wefft.error(*arguments.split()).lower()


def test_devices_accounts_for_each_back_end(wefft):
    listing = wefft.output("devices")
    assert listing.startswith("cpu")
    for name in ("cuda", "hip", "opencl"):
        assert re.search(rf"^{name}(:0 +| +missing: )\w+", listing, re.MULTILINE)


def test_explain(wefft):
    text = wefft.output("explain", "r2c:f32:84x84x72", "--device=cpu")
    for word in ("r2c:f32:84x84x72", "cpu", "pass", "workspace"):
        assert word in text


@pytest.mark.parametrize(
    "problem", ["r2c:f32:84x84x72", "c2c:f64:1000003", "c2r:bf16:99,batch=7", "dst1+dct2:f32:7x8"]
)
def test_explain_compiles_for_an_absent_gpu(wefft, problem):
    probe = wefft.run("explain", "c2c:f32:2", "--target", "cuda:sm_90")
    if b"NVRTC 11.2 or later" in probe.stderr:
        pytest.skip("NVRTC is not installed")
    assert "__global__" in wefft.output("explain", problem, "--target", "cuda:sm_90", "--source")
    assert "__global__" not in wefft.output("explain", problem, "--target", "cuda:sm_90")


def test_verify_counts_and_names_its_device(wefft):
    lines = wefft.output("verify", "--sweep", "7-8", "--kinds", "r2c,c2r", "--device", "cpu")
    assert lines.startswith("device cpu")
    assert lines.endswith("\n8 passed, 0 failed\n")


def test_verify_sweeps_the_chosen_r2r_kinds(wefft):
    for kinds, count in [("r2r", 30), ("dct1,dst4", 6)]:  # there is no DCT-I of length 1
        lines = wefft.output("verify", "--sweep", "1-2", "--kinds", kinds, "--device", "cpu")
        assert lines.endswith(f"\n{count} passed, 0 failed\n")


def test_verify_prints_the_word_of_a_failure(wefft):
    overlapping = "c2c:f32:4x4,ostrides=1/1"
    result = wefft.run("verify", "c2c:f32:4", overlapping, "--device", "cpu")
    assert result.returncode == 1
    assert f"FAILED {overlapping}\n" in result.stdout.decode()
    assert result.stdout.endswith(b"\n1 passed, 1 failed\n")


def test_progress_shows_on_a_terminal(wefft):
    reader, terminal = pty.openpty()
    result = wefft.run("verify", "c2c:f32:4", "c2c:f32:5", "--device", "cpu", stderr=terminal)
    os.close(terminal)
    assert result.returncode == 0
    assert b"verify: 0/2" in os.read(reader, 4096)
    os.close(reader)


def test_a_full_disk_is_reported(wefft):
    with open("/dev/full", "wb") as full:
        assert "No space left" in wefft.error("--version", stdout=full)
