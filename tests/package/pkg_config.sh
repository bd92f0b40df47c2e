#!/bin/sh
# Builds the programs in consumer/ with pkg-config's flags, for shared and for static libraries.
# shellcheck disable=SC2046,SC2086 # compiler flags are meant to be split into words
# shellcheck source=tests/package/common.sh
. "$(dirname "$0")/common.sh"
if ! command -v pkg-config > /dev/null; then
    echo "skipped: pkg-config is not installed"
    exit 77
fi
set -x

# A copy, since the shared libraries are then taken away.
cp -RP "$prefix" copy
export PKG_CONFIG_PATH="$work/copy/lib/pkgconfig" LD_LIBRARY_PATH="$work/copy/lib"
for static in "" --static; do
    $CC $CFLAGS "$here/consumer/main.c" $(pkg-config $static --cflags --libs wefft) -o c
    ./c
    if with "$MPICC" MPI; then
        $MPICC $CFLAGS "$here/consumer/mpi.c" $(pkg-config $static --cflags --libs wefft-mpi) -o mpi
        "$root/tests/mpi/mpirun.sh" 2 ./mpi
    fi
    if with "$FC" Fortran; then
        $FC $CFLAGS "$here/consumer/main.f90" $(pkg-config $static --cflags --libs wefft-fortran) -o f
        ./f
    fi
    rm -f copy/lib/*.so*
done
