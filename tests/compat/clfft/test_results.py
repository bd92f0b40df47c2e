"""The drop-in's results against the definition and against clFFT's."""

import cases
import numpy as np
import pytest
from client import FORWARD, Plan, succeed

# Under these limits a few hundred points take several passes, and this prime a workspace.
TINY_LIMITS = "tile_bytes=1024,threads=16,max_prime=7,max_radix=8,cluster=1"
PRIME = 263


@pytest.mark.parametrize("name", cases.SMALL)
def test_agrees_with_clfft(ours, real, context, name):
    cases.check(ours, real, context, cases.SMALL[name])


@pytest.mark.parametrize("name", cases.BEYOND_CLFFT)
def test_beyond_clfft(ours, context, name):
    cases.check(ours, None, context, cases.BEYOND_CLFFT[name])


@pytest.mark.parametrize("shortfall", [None, 0, 1], ids=["none", "exact", "short"])
def test_temporary_buffer(ours, context, monkeypatch, shortfall):
    monkeypatch.setenv("WEFFT_LIMITS", TINY_LIMITS)
    case = cases.Case((PRIME,), in_place=True)
    values = cases.input_of(case).astype("c8")
    data = context.upload(values)
    with Plan(ours, context, case.lengths) as plan:
        succeed(plan.bake())
        assert plan.temporary_bytes() > 0
        junk = np.full(plan.temporary_bytes() - (shortfall or 0), 0xFF, "u1")
        temporary = context.upload(junk)
        succeed(plan.enqueue(FORWARD, [data], temporary=None if shortfall is None else temporary))
    result = context.download(data, values)
    assert cases.distance(result, cases.by_definition(case)) <= case.bound()
    was_used = not np.array_equal(context.download(temporary, junk), junk)
    assert was_used == (shortfall == 0)
