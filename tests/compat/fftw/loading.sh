#!/bin/sh
# usage: loading.sh CLIENT FOREIGN_CLIENT REAL_FOLDER DROP_IN_FOLDER
# Checks that either variable alone moves a program to the drop-in, and that nothing else does.
set -eux
client=$1 foreign_client=$2 real=$3/libfftw3.so.3 folder=$4
expected="fftw-3.3.10-wefft -2+2i"
# In a sanitizer build, a preloaded library comes before the sanitizer's own.
export ASAN_OPTIONS=verify_asan_link_order=0

case $("$client") in *wefft*) exit 1 ;; esac
[ "$(LD_LIBRARY_PATH=$folder "$client" 2>&1)" = "$expected" ]
[ "$(LD_PRELOAD="$folder/libfftw3.so.3 $folder/libfftw3_threads.so.3" "$client" 2>&1)" = "$expected" ]
WEFFT_LOG=1 LD_LIBRARY_PATH=$folder "$client" 2>&1 | grep '^wefft fftw: planned r2c f64 4 '

# With the real library behind it, the drop-in hands back the plans that are not its own.
both="$folder/libfftw3.so.3 $real"
[ "$(LD_PRELOAD=$both "$client" 2>&1)" = "$expected" ]
[ "$(WEFFT_LOG=1 LD_PRELOAD=$both "$foreign_client" "$real" 2>&1)" = "fftw-3.3.10-wefft -1 2" ]
