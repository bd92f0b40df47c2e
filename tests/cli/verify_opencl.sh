#!/bin/sh
# usage: verify_opencl.sh WEFFT ARGUMENT...
# Runs `wefft verify` on the first OpenCL device, which is PoCL on a machine without a GPU.
wefft=$1
shift
if "$wefft" devices | grep '^opencl  *missing'; then
    echo "skipped: there is no OpenCL device"
    exit 77
fi
exec "$wefft" verify --device opencl "$@"
