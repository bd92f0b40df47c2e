"""Type aliases, the library's four data types, and the constants of wefft/wefft.h."""

from typing import Any, NewType, TypeAlias

import numpy as np

Array: TypeAlias = Any  # of any supported framework; as an input, also what np.asarray takes
DType: TypeAlias = np.dtype[Any]
Ints: TypeAlias = tuple[int, ...]
Place: TypeAlias = tuple[int, int]  # an address or a cl_mem, and an offset in bytes

# Capsules, each of which owns one of the library's objects.
DeviceHandle = NewType("DeviceHandle", object)
PlanHandle = NewType("PlanHandle", object)
BasisHandle = NewType("BasisHandle", object)

BYTE: DType = np.dtype(np.uint8)
F32: DType = np.dtype(np.float32)
F64: DType = np.dtype(np.float64)
C64: DType = np.dtype(np.complex64)
C128: DType = np.dtype(np.complex128)

REAL = {F32: F32, F64: F64, C64: F32, C128: F64}
COMPLEX = {F32: C64, F64: C128, C64: C64, C128: C128}
PRECISION = {F32: 0, F64: 1, C64: 0, C128: 1}

C2C, R2C, C2R, R2R, C2C2C, R2C2R = range(6)
DCT1, DCT2, DCT3, DCT4, DST1, DST2, DST3, DST4 = range(1, 9)
FORWARD, BACKWARD = -1, 1
IN_PLACE, OVERWRITE_INPUT = 1, 2
MAX_RANK, MAX_TRANSFORMED_AXES = 16, 8


def working_dtype(dtype: DType) -> DType:
    """The type in which data of this type is transformed, by SciPy's rules."""
    if dtype in REAL:
        return dtype
    if dtype.kind not in "fc":
        return F64
    for candidate in (F32, F64) if dtype.kind == "f" else (C64, C128):
        if dtype.itemsize <= candidate.itemsize:
            return candidate
    raise TypeError(f"{dtype} is not supported: wefft computes in single or double precision")
