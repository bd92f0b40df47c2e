"""A back end for scipy.fft: `with scipy.fft.set_backend(wefft.scipy_backend): ...`.

It declines long doubles, arrays of objects and plan=, which SciPy then handles itself.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import fft as _fft
from ._kinds import is_foreign as _is_foreign

__all__ = ["__ua_domain__", "__ua_function__"]

__ua_domain__ = "numpy.scipy.fft"

_DECLINED_TYPES = "gGO"
_INPUT_NAMES = {"fht": "a", "ifht": "A"}


def __ua_function__(
    method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    name = method.__name__
    function = getattr(_fft, name, None)
    if function is None or kwargs.get("plan") is not None:
        return NotImplemented
    if not args:
        kwargs = dict(kwargs)
        args = (kwargs.pop(_INPUT_NAMES.get(name, "x")),)
    x = args[0]
    if not _is_foreign(x):
        # SciPy's results do not depend on the layout. wefft takes the axes in the order that suits
        # the layout, which changes the roundoff.
        x = np.asarray(x, order="C" if name.endswith(("2", "n")) else None)
        if x.dtype.char in _DECLINED_TYPES:
            return NotImplemented
    return function(x, *args[1:], **kwargs)
