"""The drop-in's results on the mock driver, and its interface against the real cuFFT's.

The environment names the libraries in DROP_IN and MOCK_CUDA, the C compiler in CC, and the CUDA
toolkit in TOOLKIT.
"""

import ctypes
import os
import re
import subprocess
from pathlib import Path

import cases
import client
import pytest

DROP_IN = Path(os.environ["DROP_IN"])
COMPAT = Path(__file__).parents[3] / "compat"
TOOLKIT = Path(os.environ["TOOLKIT"])
REAL_LIBRARY = next(TOOLKIT.glob("lib*/libcufft.so.12"), None)
NOT_SUPPORTED = 16

needs_cufft = pytest.mark.skipif(
    not (REAL_LIBRARY and (TOOLKIT / "include/cufftXt.h").exists()),
    reason="cuFFT 12 and its headers are not installed",
)


@pytest.fixture(scope="module")
def cufft() -> client.Library:
    ctypes.CDLL(os.environ["MOCK_CUDA"], ctypes.RTLD_GLOBAL)
    return client.Library(str(DROP_IN))


def output_of(*command: object, **environment: str) -> str:
    done = subprocess.run(
        [str(word) for word in command],
        env={**os.environ, **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def exports(library: Path) -> set[str]:
    """With their versions."""
    listing = output_of("nm", "--dynamic", "--defined-only", "--format=posix", library)
    return {line.split()[0] for line in listing.splitlines()}


def build(folder: Path, source: str, *flags: object) -> Path:
    (folder / "main.c").write_text(source, encoding="utf-8")
    includes = ("-I", COMPAT, "-isystem", TOOLKIT / "include")
    output_of(os.environ["CC"], *includes, folder / "main.c", "-o", folder / "main", *flags)
    return folder / "main"


@pytest.mark.parametrize("call", cases.CALLS + cases.HARD_CALLS, ids=lambda call: call.name)
def test_results_are_numpys(cufft: client.Library, call: cases.Call) -> None:
    error = cases.difference(client.run(cufft, client.Host(), call), call.transform.answer())
    assert error <= cases.TOLERANCES[call.transform.precision]


def test_the_log_is_off_unless_asked_for(
    cufft: client.Library, monkeypatch: pytest.MonkeyPatch, capfd: pytest.CaptureFixture[str]
) -> None:
    call = cases.Call("logged", cases.batched("r2c", "f32", 3, 8))
    monkeypatch.delenv("WEFFT_LOG", raising=False)
    client.run(cufft, client.Host(), call)
    assert capfd.readouterr().err == ""
    monkeypatch.setenv("WEFFT_LOG", "1")
    client.run(cufft, client.Host(), call)
    assert "wefft cufft: planned r2c f32 [3]x8 in place" in capfd.readouterr().err


def test_every_other_function_is_not_supported(cufft: client.Library) -> None:
    supported = re.findall(r"(cufft\w+)\(", (COMPAT / "cufft/functions.h").read_text("utf-8"))
    others = {name.split("@")[0] for name in exports(DROP_IN)} - {*supported, "libcufft.so.12"}
    assert {"cufftXtSetGPUs", "cufftXtSetCallback"} <= others
    assert {getattr(cufft.functions, name)() for name in others} == {NOT_SUPPORTED}


@needs_cufft
def test_symbols_and_versions_are_cuffts() -> None:
    assert exports(DROP_IN) == exports(REAL_LIBRARY)


@needs_cufft
def test_constants_and_prototypes_are_cuffts(tmp_path: Path) -> None:
    types = (COMPAT / "cufft/types.h").read_text("utf-8")
    constants = set(re.findall(r"\b(?:CUFFT|CUDA|NVFFT)_\w+|\w+_VERSION|PATCH_LEVEL", types))
    constants -= {"CUFFT_VER_MINOR", "CUFFT_VER_PATCH"}  # later releases keep the interface
    sizes = {
        f"sizeof({name})" for name in re.findall(r"typedef (?:enum|int|float|double) (\w+)", types)
    }
    prints = "".join(f'printf("{name} %d\\n", (int){name});' for name in sorted(constants | sizes))
    program = f'#include "cufft/functions.h"\n#include <stdio.h>\nint main(void) {{ {prints} }}\n'
    ours = output_of(build(tmp_path, program))
    # A prototype that differs from the real one does not compile.
    assert output_of(build(tmp_path, "#include <cufftXt.h>\n" + program)) == ours
    assert "CUFFT_Z2D 108" in ours


@needs_cufft
@pytest.mark.skipif(
    "san.so" in output_of("ldd", DROP_IN), reason="a sanitized library needs a sanitized program"
)
@pytest.mark.parametrize("variable", ["LD_LIBRARY_PATH", "LD_PRELOAD"])
def test_a_program_linked_to_cufft_gets_the_drop_in(tmp_path: Path, variable: str) -> None:
    source = "#include <cufft.h>\nint main(void) { return cufftDestroy(7) != CUFFT_INVALID_PLAN; }"
    run_path = f"-Wl,--enable-new-dtags,-rpath,{REAL_LIBRARY.parent}"
    program = build(tmp_path, source, REAL_LIBRARY, run_path)
    value = DROP_IN if variable == "LD_PRELOAD" else DROP_IN.parent
    assert output_of(program, WEFFT_LOG="1") == ""
    assert output_of(program, WEFFT_LOG="1", **{variable: str(value)}).startswith("wefft cufft:")
