#!/bin/sh
# find_package(wefft) from projects that each enable one language, and what it must refuse.
# shellcheck source=tests/package/common.sh
. "$(dirname "$0")/common.sh"
export CMAKE_PREFIX_PATH="$prefix"

# refused CAUSE BUILD_DIRECTORY LANGUAGE CMAKE_OPTION
refused() {
    cause=$1
    shift
    if "$CMAKE" -S "$here/consumer" -B "$1" -DLANGUAGE="$2" "$3" > log 2>&1 ||
        ! tr -s ' \n' ' ' < log | grep -qF "$cause"; then
        cat log
        echo "this should have failed with: $cause"
        exit 1
    fi
}

consume c C -DCOMPONENTS="${MPICC:+mpi}"
readelf -d c/shared | grep 'NEEDED.*libwefft\.so\.[0-9]'
[ "$(readelf -d c/static | grep -c 'NEEDED.*libwefft')" = 0 ]
with "$MPICC" MPI || refused "built without it" c C -DCOMPONENTS=mpi
refused "the components are mpi and fortran" c C -DCOMPONENTS=cobol
refused "No component fortran" c C -DCOMPONENTS=fortran

if with "$CXX" C++; then
    consume cpp CXX
fi
if with "$FC" Fortran; then
    consume fortran Fortran -DCOMPONENTS=fortran
fi

"$CMAKE" -S "$root/examples" -B examples
"$CMAKE" --build examples --target real_3d ${FC:+apply_potential}
examples/real_3d cpu
[ -z "$FC" ] || examples/apply_potential cpu
