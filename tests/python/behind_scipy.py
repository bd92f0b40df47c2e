"""A pytest plug-in that puts wefft behind SciPy's own tests: pytest -p behind_scipy --pyargs ..."""

import collections

import numpy as np
import scipy.fft
import wefft

calls = collections.Counter()


class Counted:
    __ua_domain__ = wefft.scipy_backend.__ua_domain__

    @staticmethod
    def __ua_function__(method, args, kwargs):
        result = wefft.scipy_backend.__ua_function__(method, args, kwargs)
        if result is not NotImplemented:
            calls["served"] += 1
        elif kwargs.get("plan") or np.asarray(args[0]).dtype.char in "gGO":
            calls["declined"] += 1
        else:
            raise AssertionError(f"wefft declined {method.__name__}")
        return result


def pytest_configure():
    scipy.fft.set_global_backend(Counted)
    scipy.fft.register_backend("scipy")


def pytest_sessionfinish(session):
    print(f"\nwefft served {calls['served']} calls, and declined {calls['declined']}")
    if not calls["served"]:
        session.exitstatus = 1
