#!/bin/sh
# usage: install.sh PYTHON VERSION
# Installs the package with pip in each way, and uses it from outside the checkout.
set -eu
python=$1 version=$2
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_QUIET=1 PIP_COMPILE=no

if ! { "$python" -m venv venv && venv/bin/pip install numpy scikit-build-core; }; then
    echo "skipped: this needs Python's venv module and a package index"
    exit 77
fi

# One instruction set, unoptimised: a full build takes five times as long.
export SKBUILD_CMAKE_DEFINE=WEFFT_CPU_ISAS=portable SKBUILD_CMAKE_BUILD_TYPE=None

install_and_use() {
    echo "pip install $*"
    "$work/venv/bin/pip" install "$@"
    cd "$work"
    venv/bin/python - "$version" <<'END'
import importlib.metadata, pathlib, sys
import numpy as np
import wefft

folder = pathlib.Path(wefft.__file__).parent
assert folder.is_relative_to(sys.prefix), folder
assert (folder / "py.typed").exists() and (folder / "_core.pyi").exists()
assert wefft.__version__ == importlib.metadata.version("wefft") == sys.argv[1]
strays = [f for f in importlib.metadata.files("wefft") if not f.parts[0].startswith("wefft")]
assert not strays, strays
x = np.random.default_rng(0).random((6, 35))
np.testing.assert_allclose(wefft.fft.rfftn(x), np.fft.rfftn(x), rtol=0, atol=1e-13)
np.testing.assert_allclose(wefft.convolve([1, 2], [3, 4]), [3, 10, 8], rtol=1e-14)
END
    venv/bin/pip uninstall --yes wefft
}

# These two share their objects, which isolated builds would not.
(
    export SKBUILD_BUILD_DIR="$work/build"
    cd "$root"
    "$work/venv/bin/pip" wheel --no-build-isolation --no-deps --wheel-dir "$work/wheels" .
    install_and_use --no-build-isolation .
)
rm -r build
install_and_use wheels/wefft-"$version"-cp311-abi3-*.whl

if git -C "$root" cat-file -e HEAD:pyproject.toml; then
    install_and_use "git+file://$root"
else
    echo "skipped: git+file, since this is not a git checkout"
fi
