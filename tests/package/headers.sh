#!/bin/sh
# Compiles each installed header alone, twice over, as C11 and as C++11 and C++20.
# shellcheck source=tests/package/common.sh
. "$(dirname "$0")/common.sh"

for header in "$prefix"/include/wefft/*.h; do
    name=$(basename "$header" .h)
    if [ "$name" != mpi ] || with "$MPICC" MPI; then
        printf '#include <wefft/%s.h>\n' "$name" "$name" > "$name.c"
    fi
done
# MPI's own header is not ours to judge.
mpi_folder=
[ -z "$MPICC" ] || mpi_folder=$(echo '#include <mpi.h>' | "$MPICC" -E -x c - |
    sed -n 's|^# [0-9]* "\(.*\)/mpi\.h".*|\1|p' | head -n 1)

compile() {
    echo "$@"
    "$@" -fsyntax-only -Wall -Wextra -Wshadow -Wundef -Wconversion -pedantic -Werror \
        -I"$prefix/include" ${mpi_folder:+-isystem "$mpi_folder"} -DOMPI_SKIP_MPICXX ./*.c
}

for compiler in "$CC" "$(command -v clang || true)"; do
    if with "$compiler" Clang; then
        compile "$compiler" -std=c11 -Wstrict-prototypes
    fi
done
for compiler in "$CXX" "$(command -v clang++ || true)"; do
    if with "$compiler" "c++ or clang++"; then
        compile "$compiler" -x c++ -std=c++11
        compile "$compiler" -x c++ -std=c++20
    fi
done
