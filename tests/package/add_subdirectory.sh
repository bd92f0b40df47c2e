#!/bin/sh
# add_subdirectory(wefft) from projects that enable only C++, only Fortran, and C with MPI.
# shellcheck source=tests/package/common.sh
. "$(dirname "$0")/common.sh"

# They share a build directory, and so one unoptimised build of the library.
set -- -DWEFFT_SOURCE="$root" -DWEFFT_CPU_ISAS=portable
if with "$CXX" C++; then
    consume build CXX "$@" -DWEFFT_MPI=OFF
    if grep -q Fortran_COMPILER build/CMakeCache.txt; then
        echo "wefft looked for a Fortran compiler unasked"
        exit 1
    fi
fi
if with "$FC" Fortran; then
    consume build Fortran "$@" -UWEFFT_FORTRAN
fi
consume build C "$@" -DWEFFT_FORTRAN=OFF -DWEFFT_MPI="${MPICC:+ON}"

grep -x 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt
grep -xF "CMAKE_C_FLAGS:STRING=$CFLAGS" build/CMakeCache.txt
for unwanted in compile_commands.json wefft/bench wefft/cli wefft/compat wefft/examples wefft/tests; do
    if [ -e "build/$unwanted" ]; then
        echo "a subproject should not make $unwanted"
        exit 1
    fi
done
