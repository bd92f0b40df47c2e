"""The transforms and helpers of scipy.fft, on any device. Transforms also take device= and out=."""

from ._devices import get_workers, set_workers
from ._fftlog import fht, fhtoffset, ifht
from ._functions import CosinesOnAxes, CosinesOnAxis, FourierOnAxes, FourierOnAxis, FourierOnPlane
from ._helpers import fftfreq, fftshift, ifftshift, next_fast_len, prev_fast_len, rfftfreq
from ._job import Family
from ._types import BACKWARD, C2C, C2R, DCT1, DST1, FORWARD, R2C, R2R

__all__ = [
    "dct",
    "dctn",
    "dst",
    "dstn",
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "fht",
    "fhtoffset",
    "get_workers",
    "hfft",
    "hfft2",
    "hfftn",
    "idct",
    "idctn",
    "idst",
    "idstn",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ifht",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "next_fast_len",
    "prev_fast_len",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
    "set_workers",
]

fft = FourierOnAxis("fft", Family(C2C, FORWARD), "The DFT along one axis.")
fft2 = FourierOnPlane("fft2", Family(C2C, FORWARD), "The DFT over two axes.")
fftn = FourierOnAxes("fftn", Family(C2C, FORWARD), "The DFT over any axes.")

ifft = FourierOnAxis("ifft", Family(C2C, BACKWARD), "The inverse DFT along one axis.")
ifft2 = FourierOnPlane("ifft2", Family(C2C, BACKWARD), "The inverse DFT over two axes.")
ifftn = FourierOnAxes("ifftn", Family(C2C, BACKWARD), "The inverse DFT over any axes.")

rfft = FourierOnAxis("rfft", Family(R2C, FORWARD), "The DFT of reals along one axis.")
rfft2 = FourierOnPlane("rfft2", Family(R2C, FORWARD), "The DFT of reals over two axes.")
rfftn = FourierOnAxes("rfftn", Family(R2C, FORWARD), "The DFT of reals over any axes.")

irfft = FourierOnAxis("irfft", Family(C2R, BACKWARD), "The inverse of rfft along one axis.")
irfft2 = FourierOnPlane("irfft2", Family(C2R, BACKWARD), "The inverse of rfft over two axes.")
irfftn = FourierOnAxes("irfftn", Family(C2R, BACKWARD), "The inverse of rfft over any axes.")

hfft = FourierOnAxis("hfft", Family(C2R, FORWARD), "The DFT of Hermitian data along one axis.")
hfft2 = FourierOnPlane("hfft2", Family(C2R, FORWARD), "The DFT of Hermitian data over two axes.")
hfftn = FourierOnAxes("hfftn", Family(C2R, FORWARD), "The DFT of Hermitian data over any axes.")

ihfft = FourierOnAxis("ihfft", Family(R2C, BACKWARD), "The inverse of hfft along one axis.")
ihfft2 = FourierOnPlane("ihfft2", Family(R2C, BACKWARD), "The inverse of hfft over two axes.")
ihfftn = FourierOnAxes("ihfftn", Family(R2C, BACKWARD), "The inverse of hfft over any axes.")

dct = CosinesOnAxis("dct", Family(R2R, FORWARD, DCT1), "The DCT along one axis.")
dctn = CosinesOnAxes("dctn", Family(R2R, FORWARD, DCT1), "The DCT over any axes.")
idct = CosinesOnAxis("idct", Family(R2R, BACKWARD, DCT1), "The inverse DCT along one axis.")
idctn = CosinesOnAxes("idctn", Family(R2R, BACKWARD, DCT1), "The inverse DCT over any axes.")

dst = CosinesOnAxis("dst", Family(R2R, FORWARD, DST1), "The DST along one axis.")
dstn = CosinesOnAxes("dstn", Family(R2R, FORWARD, DST1), "The DST over any axes.")
idst = CosinesOnAxis("idst", Family(R2R, BACKWARD, DST1), "The inverse DST along one axis.")
idstn = CosinesOnAxes("idstn", Family(R2R, BACKWARD, DST1), "The inverse DST over any axes.")
