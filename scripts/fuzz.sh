#!/usr/bin/env bash
# Runs the harnesses of tests/fuzz under libFuzzer, ASan and UBSan, one after another.
# usage: scripts/fuzz.sh [SECONDS [npy|words|cache...]]     default: 600 seconds for each
#
# It needs Clang and its run-time libraries. The library comes from $BUILD (default: build), and
# only the parsers are compiled again. Corpora and findings are kept in $BUILD/fuzz; once mended, a
# finding belongs among its harness's seeds.
set -euo pipefail
cd "$(dirname "$0")/.."

build=${BUILD:-build}
seconds=${1:-600}
subjects=(npy words cache)
(($# > 1)) && subjects=("${@:2}")

declare -A sources=(
    [npy]="cli/transform/npy.c cli/transform/npy_header.c cli/scalar.c"
    [words]="cli/problem_text.c cli/pipeline.c cli/layout.c src/api/validate.c src/api/layout.c
        src/api/limit_overrides.c src/api/device.c src/gpu/drivers/cuda_context.c
        src/gpu/drivers/hip_context.c src/gpu/drivers/amd.c src/gpu/drivers/nvidia.c"
    [cache]="src/runtime/disk_cache.c src/api/packed_plan.c src/base/bytes.c
        src/gpu/drivers/code_object.c"
)

cmake -S . -B "$build"
cmake --build "$build" --parallel "$(nproc)" --target wefft_cli_common

for subject in "${subjects[@]}"; do
    files=${sources[$subject]?"no such harness"}
    folder=$build/fuzz/$subject
    mkdir -p "$folder/corpus"
    # shellcheck disable=SC2086 # $files is a list
    clang -std=c11 -D_POSIX_C_SOURCE=200809L -g -O1 -Iinclude -Isrc -Icli \
        -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
        -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=dlopen -o "$folder/fuzzer" \
        tests/fuzz/{"fuzz_$subject",libfuzzer,support}.c $files \
        "$build/cli/libwefft_cli_common.a" "$build/libwefft.a" -lm -ldl -lpthread
    "$folder/fuzzer" "$folder/corpus" -max_total_time="$seconds" -max_len=2048 -timeout=10 \
        -artifact_prefix="$folder/" -print_final_stats=1
done
