#!/bin/sh
# usage: on_oclgrind.sh PROGRAM ARGUMENT...
# Runs a program on Oclgrind's simulated device, which the program must name in its output. Oclgrind
# exits with 0 whatever races or stray accesses it finds, so anything in its log is a failure here.
if ! command -v oclgrind > /dev/null; then
    echo "skipped: oclgrind is not installed"
    exit 77
fi
work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT

# Without optimisation, since the simulator lacks some of the operations that its optimiser makes.
oclgrind --build-options -cl-opt-disable --data-races --uniform-writes --check-api \
    --max-errors 10 --num-threads 1 --log "$work/log" "$@" > "$work/output"
status=$?
cat "$work/output" "$work/log" || exit 1
[ "$status" -eq 0 ] && [ ! -s "$work/log" ] && grep -q 'Oclgrind' "$work/output"
