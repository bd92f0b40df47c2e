"""JAX's arrays, on the CPU."""

import checks
import frameworks
import numpy as np
import pytest
import scipy.fft
import wefft
from references import assert_close, random


@pytest.fixture
def on_jax():
    pytest.importorskip("jax", reason="JAX is not installed")
    return frameworks.Jax("cpu")


@pytest.mark.parametrize("check", checks.EVERY_KIND)
def test_every_kind(on_jax, check):
    check(on_jax)


def test_jax_order_and_addresses(on_jax):
    checks.check_jax_order(on_jax)
    checks.check_jax_no_copy(on_jax)


def test_jax_without_doubles(on_jax):
    on_jax.jax.config.update("jax_enable_x64", False)
    x = np.arange(8, dtype=np.float32)
    for dtype in ("int32", "bfloat16"):
        assert_close(on_jax.get(wefft.fft.fft(on_jax.put(x).astype(dtype))), scipy.fft.fft(x))
    with pytest.raises(TypeError, match="jax_enable_x64"):
        wefft.planewave.Basis((8,), [1]).to_coefficients(on_jax.put(x))


def test_jax_results_are_new_arrays(on_jax):
    x = on_jax.put(random((1, 1), complex))
    results = [wefft.fft.fft(k * x) for k in range(3)]
    for k, result in enumerate(results):
        assert_close(on_jax.get(result), k * on_jax.get(x))
    assert not on_jax.get(on_jax.jax.numpy.zeros_like(x)).any()
