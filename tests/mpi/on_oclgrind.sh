#!/bin/sh
# usage: on_oclgrind.sh RANKS PROGRAM ARGUMENT...
# Gives each rank a simulated device of its own. Oclgrind reports faults on standard error and exits
# with 0, so anything there is a failure.
ranks=${1:?usage: on_oclgrind.sh RANKS PROGRAM ARGUMENT...}
shift
if ! command -v oclgrind > /dev/null; then
    echo "skipped: oclgrind is not installed"
    exit 77
fi
work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT

# hwloc would otherwise question the simulator about its devices.
HWLOC_COMPONENTS=-opencl "$(dirname "$0")/mpirun.sh" "$ranks" oclgrind \
    --build-options -cl-opt-disable --data-races --uniform-writes --check-api --max-errors 10 \
    --num-threads 1 "$@" > "$work/output" 2> "$work/log"
status=$?
cat "$work/output" "$work/log"
[ "$status" -eq 0 ] || exit "$status"
[ ! -s "$work/log" ] && grep -q Oclgrind "$work/output"
