"""Runs SciPy's own tests of scipy.fft with wefft as the back end. Arguments go to pytest."""

import collections
import multiprocessing
import re
import sys

import numpy as np
import pytest
import scipy.fft
import wefft


class Counted:
    """wefft's back end, and a pytest plug-in that counts the tests that it serves."""

    __ua_domain__ = wefft.scipy_backend.__ua_domain__

    def __init__(self):
        self.calls, self.tests = collections.Counter(), collections.Counter()

    def __ua_function__(self, method, args, kwargs):
        try:
            result = wefft.scipy_backend.__ua_function__(method, args, kwargs)
        except Exception:
            self.calls["served"] += 1  # many tests ask for an error
            raise
        if result is NotImplemented:
            may_decline = kwargs.get("plan") or np.asarray(args[0]).dtype.char in "gGO"
            assert may_decline, f"wefft declined {method.__name__}"
        self.calls["declined" if result is NotImplemented else "served"] += 1
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self):
        """Some tests import SciPy's own engine. They get the public functions in its place."""
        with pytest.MonkeyPatch.context() as patch:
            for name, module in sys.modules.items():
                if re.match(r"scipy\.fft\._[a-z]+fft(\.realtransforms)?$", name):
                    for function in set(wefft.fft.__all__) & set(vars(module)):
                        patch.setattr(module, function, getattr(scipy.fft, function))
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self):
        # SciPy chooses a way of starting processes in which they would not have this back end.
        multiprocessing.set_start_method("fork", force=True)
        scipy.fft.set_global_backend(self)
        before = self.calls.copy()
        try:
            return (yield)
        finally:
            made = self.calls - before
            self.tests["served" if made["served"] else "declined" if made else "neither"] += 1


def main():
    back_end = Counted()
    scipy.fft.register_backend("scipy")
    options = ["-q", "-p", "no:cacheprovider", "--disable-warnings", *sys.argv[1:]]
    status = pytest.main([*options, "--pyargs", "scipy.fft"], plugins=[back_end])
    calls, tests = back_end.calls, back_end.tests
    print(
        f"With SciPy {scipy.__version__}, wefft served {calls['served']} calls in "
        f"{tests['served']} tests, and declined {calls['declined']} calls. In {tests['declined']} "
        f"tests it declined every call, and {tests['neither']} made none."
    )
    return status or tests["served"] < tests.total() / 2


if __name__ == "__main__":
    sys.exit(main())
