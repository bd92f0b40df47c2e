"""Fast Fourier transforms on CUDA, HIP, OpenCL and CPUs.

`wefft.fft` has the functions of `scipy.fft`, and `wefft.scipy_backend` puts them behind SciPy's.
They take the arrays of NumPy, CuPy, PyTorch, JAX and PyOpenCL, as do `convolve` and the solvers in
`pme`, `planewave` and `rz`.
"""

from . import fft, planewave, pme, rz, scipy_backend
from ._convolve import convolve
from ._core import version as __version__
from ._plan import Plan

__all__ = ["Plan", "__version__", "convolve", "fft", "planewave", "pme", "rz", "scipy_backend"]
