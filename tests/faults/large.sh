#!/bin/sh
# usage: large.sh TEST_LARGE DEVICE [small|full]
# The sizes at which FFT libraries have gone wrong, for a device with 80 GB. With `small`, the same
# kinds of problem at sizes for any machine.
program=$1 device=${2:?usage: large.sh TEST_LARGE DEVICE [small]}

if [ "${3:-}" = small ]; then
    exec "$program" "$device" c2c:f64:2401 c2c:f32:6859,backward c2c:f64:59x59 \
        c2c:f32:16,batch=257 r2c:f64:1152,batch=3 c2r:f64:1152,batch=3 \
        r2c:f32:19x17x18,scale=2e-4 c2c:f32:3,batch=683,inplace tone:c2c:f32:4320,inplace \
        level:r2c:f16:16x16x16,scale=0.000244140625
fi

# The last three lines have 2^31 elements and 2^32, each give or take one, and then a few more.
exec "$program" "$device" c2c:f32:40353607 c2c:f64:40353607 c2c:f32:47045881 c2c:f64:47045881 \
    c2c:f32:5999x5999 c2c:f64:5999x5999,inplace \
    c2c:f32:16,batch=65535 c2c:f32:16,batch=65536 c2c:f32:16,batch=65537 \
    r2c:f32:1000,batch=65537 r2c:f64:1152,batch=178958 c2r:f64:1152,batch=178958 \
    level:r2c:f16:64x64x64,scale=3.814697265625e-6 \
    c2c:f32:1292x1292x1292,inplace,scale=4.6367e-10 c2r:f32:1292x1292x1292,scale=4.6367e-10 \
    c2c:f32:1,batch=2147483647 c2c:f32:2147483648 c2c:f32:3,batch=715827883,inplace \
    c2c:f32:4294967295,inplace r2c:f32:4294967296 c2c:f32:641,batch=6700417,inplace \
    tone:c2c:f32:4299816960,inplace c2c:f32:4299816960,inplace,backward
