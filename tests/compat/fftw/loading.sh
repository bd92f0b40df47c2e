#!/bin/sh
# usage: loading.sh CLIENT DROP_IN_FOLDER
# Checks that either variable alone moves a program to the drop-in, and that nothing else does.
set -eux
client=$1 folder=$2
expected="fftw-3.3.10-wefft -2+2i"

case $("$client") in *wefft*) exit 1 ;; esac
[ "$(LD_LIBRARY_PATH=$folder "$client" 2>&1)" = "$expected" ]
[ "$(LD_PRELOAD="$folder/libfftw3.so.3 $folder/libfftw3_threads.so.3" "$client" 2>&1)" = "$expected" ]
WEFFT_LOG=1 LD_LIBRARY_PATH=$folder "$client" 2>&1 | grep '^wefft fftw: planned r2c f64 4 '
