#!/bin/sh
# usage: verify_oclgrind.sh WEFFT ARGUMENT...
# Runs `wefft verify` on Oclgrind's simulated device. Oclgrind exits with 0 whatever races or stray
# accesses it finds, so anything in its log is a failure here.
if ! command -v oclgrind > /dev/null; then
    echo "skipped: oclgrind is not installed"
    exit 77
fi
wefft=$1
shift
work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT

# Without optimisation, since the simulator lacks some of the operations that its optimiser makes.
oclgrind --build-options -cl-opt-disable --data-races --uniform-writes --check-api \
    --max-errors 10 --num-threads 1 --log "$work/log" \
    "$wefft" verify --device opencl --quick --jobs 1 "$@" > "$work/output"
status=$?
cat "$work/output" "$work/log" || exit 1
[ "$status" -eq 0 ] && [ ! -s "$work/log" ] && grep -q '^device .*Oclgrind' "$work/output"
