#!/bin/sh
# usage: install.sh CMAKE BUILD_DIRECTORY C_COMPILER [C_FLAGS]
# Installs, moves the tree, and uses it as an outside project would.
# shellcheck disable=SC2046,SC2086 # compiler flags are meant to be split into words
set -eu
cmake=$1 build=$2 cc=$3 flags=${4:-}
examples=$(cd "$(dirname "$0")/../../examples" && pwd)
if ! command -v pkg-config > /dev/null; then
    echo "skipped: pkg-config is not installed"
    exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
set -x

"$cmake" --install "$build" --prefix "$work/first"
mv first moved
prefix=$work/moved
"$prefix/bin/wefft" verify r2c:f32:6x10 --device cpu
readelf -d "$prefix/lib/libwefft.so" | grep 'SONAME.*libwefft\.so\.[0-9]'

nm -D --defined-only "$prefix/lib/libwefft.so" > exports
grep -q ' wefft_version$' exports
if grep -v ' wefft_' exports; then
    echo "these symbols should not be exported"
    exit 1
fi

"$cmake" -S "$examples" -B outside -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_COMPILER="$cc" \
    -DCMAKE_C_FLAGS="$flags"
"$cmake" --build outside
outside/real_3d cpu

export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
$cc $flags "$examples/real_3d.c" $(pkg-config --cflags --libs wefft) -lm -o shared
LD_LIBRARY_PATH=$prefix/lib ./shared cpu
rm "$prefix"/lib/libwefft.so*
$cc $flags "$examples/real_3d.c" $(pkg-config --static --cflags --libs wefft) -o static
./static cpu
