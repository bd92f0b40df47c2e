"""Explicit plans, for hot loops and CUDA graphs."""

import inspect
import sys
from typing import Any

from ._cache import PlanCache
from ._devices import count_threads
from ._functions import Function
from ._job import cosine_options
from ._kinds import arrays_for
from ._transform import transform
from ._types import Array
from ._untraced import untraced


class Plan:
    """A transform of wefft.fft with fixed arguments, for arrays of one shape and type.

        plan = wefft.Plan(wefft.fft.rfftn, x, axes=(1, 2), norm="ortho")
        plan(x, out=spectrum)

    The arguments after the function are those of a call to it. That call is made here, so its
    kernels are compiled before the loop starts, and they stay for as long as this object does.
    Unless `out` overlaps it, the example is kept. Any number of threads may share a plan.
    """

    @untraced
    def __init__(self, function: Any, example: Array, /, *args: Any, **kwargs: Any) -> None:
        if not (isinstance(function, Function) and callable(function)):
            raise TypeError(f"{function!r} is not one of wefft.fft's Fourier, DCT or DST functions")
        call = inspect.signature(function).bind(example, *args, **kwargs)
        call.apply_defaults()
        given = call.arguments
        if given.get("plan") is not None:
            raise TypeError("a Plan cannot be given a plan")
        self._device, self._overwrite = given["device"], given["overwrite_x"]
        self._workers = count_threads(given["workers"])
        self._plans = PlanCache(sys.maxsize, sys.maxsize)

        arrays = arrays_for(example, self._device, self._workers)
        x = arrays.adopt(example)
        self._shape, self._dtype = tuple(x.shape), arrays.working_dtype(x)
        where = (given["n"], given["axis"]) if "n" in given else (given["s"], given["axes"])
        cosines = cosine_options(given["type"], given["orthogonalize"]) if "type" in given else ()
        self._job = function._job(arrays, x, *where, given["norm"], *cosines)
        self(arrays.resize(x, self._shape, self._dtype) if self._overwrite else x, given["out"])

    @untraced
    def __call__(self, x: Array, out: Array = None) -> Array:
        """Transforms x. A new layout or device is planned at its first use."""
        arrays = arrays_for(x, self._device, self._workers)
        x = arrays.adopt(x)
        if x.shape != self._shape:
            raise ValueError(f"x has the shape {tuple(x.shape)}, but the plan is for {self._shape}")
        if arrays.working_dtype(x) != self._dtype:
            raise TypeError(f"x holds {x.dtype}, but the plan is for {self._dtype}")
        return transform(arrays, self._job, x, out, self._overwrite, self._plans)
