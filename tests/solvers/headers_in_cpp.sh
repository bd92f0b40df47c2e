#!/bin/sh
# Compiles and runs op_in_cpp.cpp. The project itself needs no C++ compiler, so CMake has none.
set -eu
cxx=${CXX:-c++}
here=$(dirname "$0")
if ! command -v "$cxx" > /dev/null; then
    echo "skipped: there is no C++ compiler"
    exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$cxx" -std=c++11 -Wall -Wextra -Wpedantic -Wshadow -Werror -I"$here/../../include" \
    "$here/op_in_cpp.cpp" -o "$work/op"
"$work/op"
