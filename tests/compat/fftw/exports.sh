#!/bin/sh
# usage: exports.sh CC FFTW3_H REAL_FOLDER DROP_IN_FOLDER
# Checks that each drop-in exports the real library's public names: those that its header declares,
# and the Fortran ones.
set -eu
cc=$1 header=$2 real=$3 drop_in=$4
declared=$("$cc" -E -P "$header" | grep -oE 'fftwf?_[a-z0-9_]+')

exports() {
    nm -D --defined-only "$1" | awk '{print $3}'
}

for library in fftw3 fftw3_threads fftw3_omp fftw3f fftw3f_threads fftw3f_omp; do
    all=$(exports "$real/lib$library.so.3")
    public=$(echo "$all" | grep -Fx "$declared" && echo "$all" | grep '^[ds]fftw_')
    offered=$(exports "$drop_in/lib$library.so.3")
    echo "lib$library: $(echo "$public" | wc -l) public names"
    if echo "$public" | grep -Fvx "$offered"; then
        echo "These are missing."
        exit 1
    fi
    if echo "$offered" | grep -vE '^([ds]fftw|fftwf?)_'; then
        echo "These should be hidden."
        exit 1
    fi
done
