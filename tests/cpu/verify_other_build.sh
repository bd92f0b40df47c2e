#!/bin/sh
# usage: verify_other_build.sh neon|wide CMAKE BUILD_DIRECTORY
# Builds the library for an instruction set that this build lacks, and verifies it: NEON under an
# emulator, and AVX-512's width in plain vector extensions, with Clang if there is one.
set -eu
isa=$1 cmake=$2 build=$3
here=$(cd "$(dirname "$0")" && pwd)

build_with() {
    "$cmake" -S "$here/../.." -B "$build" -DWEFFT_CPU_ISAS="$isa" -DWEFFT_WERROR=ON \
        -DWEFFT_MPI=OFF -DCMAKE_C_FLAGS_RELEASE=-O1 "$@" > /dev/null
    "$cmake" --build "$build" --target wefft_cli test_random_ops > /dev/null
}

if [ "$isa" = wide ]; then
    build_with -DCMAKE_C_COMPILER="$(command -v clang || echo cc)"
    "$build/tests/ops/test_random_ops" cpu 1 400 20000
    exec "$here/verify_isa.sh" wide 1100 400 "$build/bin/wefft"
fi

for tool in aarch64-linux-gnu-gcc qemu-aarch64; do
    if ! command -v "$tool" > /dev/null; then
        echo "skipped: $tool is not installed"
        exit 77
    fi
done
build_with -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc
qemu-aarch64 -L /usr/aarch64-linux-gnu "$build/tests/ops/test_random_ops" cpu 1 60 2000
exec "$here/verify_isa.sh" neon 160 40 qemu-aarch64 -L /usr/aarch64-linux-gnu "$build/bin/wefft"
