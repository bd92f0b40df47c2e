#!/bin/sh
# usage: verify_isa.sh ISA LONGEST PROBLEMS WEFFT...
# Runs `wefft verify` under one instruction set: each length up to LONGEST alone, the shorter ones
# in batches, PROBLEMS random problems under both the usual and shrunken limits, and longer lines.
set -eu
export WEFFT_CPU_ISA="$1"
longest=$2 problems=$3
shift 3
if "$@" verify --device cpu c2c:f32:2 2>&1 | grep WEFFT_CPU_ISA; then
    echo "skipped: this machine does not have $WEFFT_CPU_ISA"
    exit 77
fi
set -- "$@" verify --device cpu --jobs 1
"$@" --sweep "1-$longest" --max-elements 1
"$@" --sweep "1-$((longest / 8))" --max-elements "$((longest * 3))"
"$@" --random "$problems" --max-elements 8000
# max_prime stays: the accuracy bound for 11 and 13 is that of butterflies, not of a convolution.
WEFFT_LIMITS=tile_bytes=2048,max_radix=8 "$@" --random "$problems" --max-elements 8000
# Tiles this large put the lanes inside the lines of a long convolution's middle pass.
WEFFT_LIMITS=tile_bytes=8192 "$@" --quick --sweep "$((longest * 2))-$((longest * 2 + longest / 20))" \
    --max-elements 1
