#!/bin/sh
# usage: install.sh BUILD_DIRECTORY VERSION
# Installs, moves the tree to WEFFT_PREFIX, and checks its programs, sonames and exports.
build=$1 version=$2
# shellcheck source=tests/package/common.sh
. "$(dirname "$0")/common.sh"
set -x

"$CMAKE" --install "$build" --prefix "$work/first"
rm -rf "$prefix"
mv first "$prefix"
"$prefix/bin/wefft" verify r2c:f32:6x10 --device cpu

for name in libwefft ${MPICC:+libwefft_mpi}; do
    soname=$name.so.${version%%.*}
    readelf -d "$prefix/lib/$name.so" | grep -F "soname: [$soname]"
    [ "$(readlink "$prefix/lib/$soname")" = "$name.so.$version" ]
done

nm -D --defined-only "$prefix/lib/libwefft.so" > exports
grep -q ' wefft_version$' exports
if grep -v ' wefft_' exports; then
    echo "these symbols should not be exported"
    exit 1
fi

if grep -rF -e "$work" -e "$root" -e "$build" "$prefix/lib/cmake" "$prefix/lib/pkgconfig"; then
    echo "these lines name a place that a moved tree cannot rely on"
    exit 1
fi
