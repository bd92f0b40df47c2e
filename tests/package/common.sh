# shellcheck shell=sh disable=SC2034 # the variables are for the scripts that source this
# Sourced by each test: moves to an empty directory, and says which parts cannot be tested here.
# The environment is described in CMakeLists.txt.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
prefix=$WEFFT_PREFIX
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit 1

CFLAGS=${CFLAGS:-}
CXX=$(command -v "${CXX:-c++}" || true)
export CXX CXXFLAGS="$CFLAGS" LDFLAGS="$CFLAGS"

# with COMPILER PART: whether the compiler's name is not empty.
with() {
    [ -n "$1" ] || echo "skipped: the part that needs $2"
    [ -n "$1" ]
}

# consume BUILD_DIRECTORY LANGUAGE CMAKE_OPTION...: builds and runs the project in consumer/.
consume() {
    directory=$1 language=$2
    shift 2
    "$CMAKE" -S "$here/consumer" -B "$directory" -DLANGUAGE="$language" "$@"
    "$CMAKE" --build "$directory" --target run
}
