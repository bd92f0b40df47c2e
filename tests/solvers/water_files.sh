#!/bin/sh
# usage: water_files.sh EWALD
# One pair of molecules in both formats and as Windows saves them, and files that are malformed.
set -eu
ewald=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cat > cubic <<'END'
8 8 8
2
1 0.1 0.2 0.3 O
2 1.1 0.2 0.3 H
3 -0.233 1.143 0.3 H
4 3.5 -2.0 1.0 O
5 3.5 -2.0 2.0 H
6 4.443 -2.0 0.667 H
END
# The same lattice, with b + a in place of b.
awk 'NR == 1 { print "6\n1 8 8 8 8 0 0" } NR > 2 { print ($5 == "H"), $2, $3, $4 }' cubic > tilted
{ printf '\357\273\277' && sed 's/$/\r/' cubic && printf '\r\n'; } > windows

results() {
    "$ewald" cpu "$1" > output
    grep -v '^speed' output
}
results cubic > expected
results windows > found
cmp expected found
results tilted > found
cat expected found
awk '$1 == "energy" { e[n++] = $2 } END { exit !(n == 2 && (e[0] / e[1] - 1) ^ 2 < 1e-6) }' \
    expected found

# refuses MESSAGE SED_SCRIPT
refuses() {
    sed "$2" cubic > bad
    if "$ewald" cpu bad 2> message || ! grep -F "$1" message; then
        echo "after '$2', expected the error '$1'" && cat message
        exit 1
    fi
}
refuses 'bad:0: expected "lx ly lz" or the number of atoms, but the file ends' d
refuses 'bad:1: expected a length of at least 1 Angstrom, but found "0"' '1s/8/0/'
refuses 'bad:1: expected a cell at most 8 times' '1s/8/800/'
refuses 'bad:2: expected the number of molecules' '2s/2/2.5/'
refuses 'bad:3: expected a coordinate such as -1.25, but found "0,1"' '3s/0.1/0,1/'
refuses 'bad:4: expected a coordinate such as -1.25, but found "nan"' '4s/1.1/nan/'
refuses "bad:4: expected a molecule's hydrogen" '4s/H/O/'
refuses 'bad:7: expected an atom as "number x y z element", but the file ends' 8d
refuses 'bad:6: expected no more atoms' '2s/2/1/'
refuses 'atoms 1 and 2 are at the same place' '4s/1.1/0.1/'
