"""Compiles and runs the code that the README and the manual show, on an installed tree.

A block that is a whole program runs as it is, and must print what its "prints:" comment says. Any
other block must be included by its page's context, a program in this folder that is named after the
page and checks the block's effect: the second C block of ops.md is "block2.c" in ops.c. A page's
Python blocks run in order, as one script for each framework that they import, and must print what
their "prints:" comments say.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
PREFIX = Path(os.environ["WEFFT_PREFIX"])
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SUFFIXES = {"c": ".c", "cpp": ".cpp", "fortran": ".f90"}
OTHER_LANGUAGES = {"", "cmake", "json", "python", "sh", "text", "toml"}
FRAMEWORKS = ["cupy", "jax", "pyopencl", "torch"]
WARNINGS = ["-Wall", "-Wextra", "-pedantic", "-Werror"]


def blocks(page):
    return re.findall(r"^ *```(.*)\n((?s:.*?))^ *```", page.read_text(), re.MULTILINE)


def run(command, folder, **options):
    done = subprocess.run(
        command, check=False, cwd=folder, capture_output=True, text=True, **options
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def compiler(variable, default=""):
    found = shutil.which(os.environ.get(variable, default))
    return found or pytest.skip(f"there is no compiler for {variable}, or wefft was built without")


def build_and_run(source, folder):
    flags = [f"-I{folder}", f"-I{PREFIX}/include", *WARNINGS]
    libraries, launcher = ["-lwefft", "-lm"], []
    if source.suffix == ".f90":
        command = [compiler("FC"), f"-I{PREFIX}/lib/wefft/fortran"]
        libraries.insert(0, "-lwefft_fortran")
    elif source.suffix == ".cpp":
        command = [compiler("CXX", "c++"), "-std=c++11"]
    elif "<wefft/mpi.h>" in source.read_text():
        command = [compiler("MPICC"), "-std=c11"]
        libraries.insert(0, "-lwefft_mpi")
        launcher = [ROOT / "tests/mpi/mpirun.sh", "2"]
    else:
        command = [compiler("CC"), "-std=c11"]
        if shutil.which("clang"):  # it warns of initialisers that GCC accepts
            run(["clang", "-std=c11", "-fsyntax-only", *flags, source], folder)
    flags += [*shlex.split(os.environ["CFLAGS"]), f"-L{PREFIX}/lib", f"-Wl,-rpath,{PREFIX}/lib"]
    run([*command, *flags, source, *libraries, "-o", "program"], folder)
    return run([*launcher, "./program"], folder)


def cases():
    for page in PAGES:
        for language in sorted({language for language, _ in blocks(page)} - OTHER_LANGUAGES):
            yield pytest.param(page, language, id=f"{page.name}-{language}")


@pytest.mark.parametrize(("page", "language"), list(cases()))
def test_code(page, language, tmp_path):
    assert language in SUFFIXES, "this test does not know the language"
    context = HERE / (page.stem + SUFFIXES[language])
    texts = [text for tag, text in blocks(page) if tag == language]
    for number, text in enumerate(texts, 1):
        block = tmp_path / f"block{number}{context.suffix}"
        block.write_text(text)
        if re.search(r"^(int main\(|program )", text, re.MULTILINE):
            promise = re.search(r"prints: (\S+)", text)
            assert promise, f"{block.name} should say what it prints"
            assert promise[1] in build_and_run(block, tmp_path).split()
        else:
            includer = context.read_text() if context.exists() else ""
            assert f'include "{block.name}"' in includer, f"{context} should include:\n{text}"
    if context.exists():
        build_and_run(context, tmp_path)


def python_scripts():
    for page in PAGES:
        scripts = {}
        for language, text in blocks(page):
            if language == "python":
                framework = next((name for name in FRAMEWORKS if f"import {name}" in text), "numpy")
                scripts[framework] = scripts.get(framework, "") + text
        for framework, script in scripts.items():
            yield pytest.param(framework, script, id=f"{page.name}-{framework}")


@pytest.mark.parametrize(("framework", "script"), list(python_scripts()))
def test_python(framework, script, tmp_path):
    if not os.environ["WEFFT_PYTHON_PATH"]:
        pytest.skip("wefft was built without its Python package")
    python = os.environ["WEFFT_PYTHON_TORCH"] if framework == "torch" else sys.executable
    if subprocess.run([python, "-c", f"import {framework}"], check=False).returncode != 0:
        pytest.skip(f"{framework} is not installed")
    environment = {**os.environ, "PYTHONPATH": os.environ["WEFFT_PYTHON_PATH"]}
    if framework != "numpy":  # what the page's first block imported
        script = "import numpy as np\nimport wefft\n" + script
    output = run([python, "-B", "-c", script], tmp_path, env=environment)
    assert output.splitlines() == re.findall(r"prints: (.*)", script)


def test_every_context_has_its_page():
    used = {case.values[0].stem + SUFFIXES.get(case.values[1], "") for case in cases()}
    assert {file.name for file in HERE.iterdir() if file.suffix in SUFFIXES.values()} <= used


def test_getting_started_in_a_shell(tmp_path):
    """Runs the sh blocks as one session, beside the blocks whose first line names a file."""
    script = ""
    for language, text in blocks(ROOT / "docs/getting-started.md"):
        if language == "sh":
            script += text
        elif name := re.match(r"(?:/\*|#) (\w+\.\w+)", text):
            (tmp_path / name[1]).write_text(text)
    (tmp_path / "opt").mkdir()
    (tmp_path / "opt/wefft").symlink_to(PREFIX)
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment = {**os.environ, "HOME": str(tmp_path), "PATH": path}
    output = run(["bash", "-ec", script], tmp_path, env=environment)
    assert "1 passed, 0 failed" in output
    assert output.count("bin 1 is -4.000+9.657i") == 2
    assert np.allclose(np.load(tmp_path / "spectrum.npy"), np.fft.rfft(np.arange(8.0)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^):#\s]*)#?([^):\s]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings]
