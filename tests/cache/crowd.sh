#!/bin/sh
# usage: crowd.sh WEFFT DEVICE PROBLEM...
# Starts 32 processes together on a cold directory, and then some on copies with damaged entries.
# Each must get right answers, and the damaged entries must be replaced.
set -u
wefft=$1 device=$2
shift 2
if ! "$wefft" devices | grep -q "^$device:0 "; then
    echo "skipped: there is no $device device"
    exit 77
fi
work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT
problems=$*

# start NAME DIRECTORY: the log of a failure stays.
start() {
    # shellcheck disable=SC2086 # one word for each problem
    (WEFFT_CACHE=$work/$2 "$wefft" verify --device "$device" --quick --jobs 1 $problems \
        > "$work/$1.log" 2>&1 && rm "$work/$1.log") &
}

finish() {
    wait
    if cat "$work"/*.log 2> /dev/null; then
        echo "FAILED: $1"
        exit 1
    fi
}

for number in $(seq 32); do
    start "$number" cold
done
finish "32 processes on a cold directory"
entries=$(find "$work/cold" -name '*.wefft' | wc -l)
if [ "$entries" -lt 2 ] || [ "$entries" -ne "$(find "$work/cold" -type f | wc -l)" ]; then
    ls -l "$work/cold"
    echo "FAILED: the directory should hold entries, and nothing else"
    exit 1
fi

for damage in emptied truncated altered; do
    cp -Rp "$work/cold" "$work/$damage"
    for entry in "$work/$damage"/*; do
        half=$(($(wc -c < "$entry") / 2))
        case $damage in
        emptied) : > "$entry" ;;
        truncated) truncate -s "$half" "$entry" ;;
        altered) printf 'damaged!' | dd of="$entry" bs=1 seek="$half" conv=notrunc 2> /dev/null ;;
        esac
    done
    cp -R "$work/$damage" "$work/$damage-before"
    start "$damage" "$damage"
done
finish "runs with damaged entries"
for entry in "$work"/*-before/*; do
    if cmp -s "$entry" "$(dirname "$entry" | sed 's/-before$//')/$(basename "$entry")"; then
        echo "FAILED: $entry was not replaced"
        exit 1
    fi
done
echo "32 of 32 processes were right on a cold directory, which then had $entries entries"
echo "3 of 3 were right with every entry emptied, truncated or altered, and replaced them"
