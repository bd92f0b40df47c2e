"""Defaults, settings and status codes: clFFT's where it has an answer, else as documented."""

import itertools
import math
from ctypes import byref, c_float, c_int, c_size_t, c_void_p

import numpy as np
import pytest
from client import (
    BACKWARD,
    DOUBLE,
    FORWARD,
    HERMITIAN,
    HERMITIAN_PLANAR,
    INTERLEAVED,
    OUT_OF_PLACE,
    PLANAR,
    REAL,
    TRANSPOSED,
    Context,
    Plan,
    handles,
    sizes,
    succeed,
)

NOT_IMPLEMENTED, TRANSPOSED_NOT_IMPLEMENTED, INVALID_PLAN = 4097, 4098, 4102
INVALID_CONTEXT, INVALID_QUEUE, INVALID_POINTER, INVALID_BUFFER = -34, -36, -37, -38
INVALID_VALUE, INVALID_WAIT_LIST = -50, -57


def ask(function, *kinds, before=()) -> tuple:
    answers = [kind() for kind in kinds]
    return function(*before, *map(byref, answers)), [answer.value for answer in answers]


def state(plan: Plan) -> dict:
    """What every getter gives, with its status."""
    seen = {
        "context": ask(plan.GetPlanContext, c_void_p),
        "precision": ask(plan.GetPlanPrecision, c_int),
        "forward": ask(plan.GetPlanScale, c_float, before=[FORWARD]),
        "backward": ask(plan.GetPlanScale, c_float, before=[BACKWARD]),
        "no direction": ask(plan.GetPlanScale, c_float, before=[2]),
        "batch": ask(plan.GetPlanBatchSize, c_size_t),
        "dim": ask(plan.GetPlanDim, c_int, c_int),
        "distance": ask(plan.GetPlanDistance, c_size_t, c_size_t),
        "layout": ask(plan.GetLayout, c_int, c_int),
        "location": ask(plan.GetResultLocation, c_int),
        "transposed": ask(plan.GetPlanTransposeResult, c_int),
        "local memory": ask(plan.LocalMemSize, c_size_t),
        "baked": ask(plan.GetTmpBufSize, c_size_t)[0],
    }
    for name, dim in itertools.product(("Length", "InStride", "OutStride"), range(5)):
        getter, values = getattr(plan, "GetPlan" + name), sizes(0, 0, 0, 0)
        seen[name, dim] = getter(dim, values), list(values), getter(dim, None)
    return seen


def version(library, context):
    yield ask(library.clfftGetVersion, c_int, c_int, c_int)


def defaults(library, context):
    for lengths in ((1,), (12,), (6, 10), (3, 5, 7)):
        with Plan(library, context, lengths) as plan:
            yield state(plan)


def bad_creations(library, context):
    handle, create = c_size_t(), library.clfftCreateDefaultPlan
    for dim, lengths in ((0, sizes(4)), (4, sizes(4, 4, 4, 4)), (1, None), (2, sizes(4, 0))):
        yield create(byref(handle), context.handle, dim, lengths)


CHANGES = [
    *(("SetPlanPrecision", precision) for precision in range(1, 6)),
    ("SetPlanScale", FORWARD, c_float(0.25)),
    ("SetPlanScale", BACKWARD, c_float(-3)),
    ("SetPlanScale", 2, c_float(5)),
    ("SetPlanBatchSize", c_size_t(1 << 40)),
    ("SetPlanDistance", c_size_t(70), c_size_t(90)),
    *(("SetResultLocation", location) for location in (1, 2, 3)),
    *(("SetPlanTransposeResult", choice) for choice in (1, 2, 3)),
    *(("SetLayout", *pair) for pair in itertools.product(range(7), repeat=2)),
    *(("SetPlanDim", dim) for dim in (0, 4, 1, 3)),
    *(
        (name, dim, values)
        for name in ("SetPlanLength", "SetPlanInStride", "SetPlanOutStride")
        for dim, values in ((1, sizes(9)), (3, sizes(2, 20, 200)), (2, None))
    ),
]


def changes_and_copies(library, context):
    with Plan(library, context, (6, 10)) as plan:
        for name, *arguments in CHANGES:
            yield name, getattr(plan, name)(*arguments), state(plan)
            if (name, *arguments) == ("SetPlanDim", 3):
                continue  # clFFT cannot copy a plan whose new lengths are still 0
            with plan.copy() as copy:
                yield state(copy)
                succeed(copy.SetPlanBatchSize(c_size_t(7)))


def bad_lists(library, context):
    for name, dim in (("SetPlanLength", 2), ("SetPlanLength", 4), ("SetPlanInStride", 0)):
        with Plan(library, context, (6, 10)) as plan:
            yield getattr(plan, name)(dim, sizes(4, 0, 4, 4))


def stale_handles(library, context):
    stale = Plan(library, context)
    with Plan(library, context, (8,)) as plan:
        stale.handle.value = plan.handle.value
    yield plan.handle.value
    with Plan(library, context, (8,)):
        yield state(stale), stale.bake(), stale.enqueue(FORWARD, [])
        yield [getattr(stale, name)(*arguments) for name, *arguments in CHANGES]
        yield library.clfftCopyPlan(byref(c_size_t()), context.handle, stale.handle)


def baking(library, context):
    queues = handles(context.queue, context.queue)
    with Plan(library, context, (8,)) as plan:
        yield plan.BakePlan(2, queues, None, None)
        yield plan.BakePlan(1, queues, library.clfftGetVersion, None)
        yield plan.BakePlan(1, queues, None, queues)
        yield plan.EnqueueTransform(FORWARD, 2, queues, 0, None, None, None, None, None)
        yield plan.bake(), state(plan), plan.temporary_bytes(), plan.bake()
        with plan.copy() as copy:
            yield state(copy)
        yield plan.SetResultLocation(3), state(plan)
        yield plan.SetPlanBatchSize(c_size_t(2)), state(plan)


def unbakeable_plans(library, context):
    transposed = ("SetPlanTransposeResult", TRANSPOSED)
    apart = ("SetResultLocation", OUT_OF_PLACE)
    for lengths, *changes in (
        ((8,), ("SetLayout", REAL, HERMITIAN_PLANAR)),
        ((8,), ("SetLayout", HERMITIAN_PLANAR, REAL)),
        ((8,), ("SetPlanInStride", 1, sizes(2))),
        ((8,), ("SetPlanDistance", c_size_t(8), c_size_t(9))),
        ((64,), transposed),
        ((64, 64, 64), transposed),
        ((64, 64), transposed, apart, ("SetLayout", REAL, HERMITIAN)),
        ((64, 32), transposed, apart, ("SetPlanOutStride", 2, sizes(1, 32))),
        ((64, 32), transposed, apart, ("SetPlanInStride", 2, sizes(1, 70))),
    ):
        with Plan(library, context, lengths) as plan:
            for name, *arguments in changes:
                succeed(getattr(plan, name)(*arguments))
            assert plan.bake() in (INVALID_PLAN, TRANSPOSED_NOT_IMPLEMENTED)
            yield plan.bake(), plan.enqueue(FORWARD, []), state(plan)


@pytest.mark.parametrize(
    "script",
    [
        version,
        defaults,
        bad_creations,
        changes_and_copies,
        bad_lists,
        stale_handles,
        baking,
        unbakeable_plans,
    ],
)
def test_answers_as_clfft(ours, real, context, script):
    expected = list(script(real, context))
    assert expected
    assert list(script(ours, context)) == expected


# From here on, clFFT mostly crashes or checks nothing.

ONES = np.ones(16, "c8")


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ([("SetPlanScale", FORWARD, c_float(0))], NOT_IMPLEMENTED),
        ([("SetPlanScale", FORWARD, c_float(math.nan))], INVALID_VALUE),
        ([("SetLayout", INTERLEAVED, PLANAR)], INVALID_VALUE),
        ([("SetPlanInStride", 1, sizes(0)), ("SetPlanOutStride", 1, sizes(0))], INVALID_VALUE),
        ([("SetPlanInStride", 1, sizes(-1)), ("SetPlanOutStride", 1, sizes(-1))], INVALID_VALUE),
        ([("SetPlanDim", 2)], INVALID_VALUE),
        ([("SetPlanLength", 2, sizes(4, 2))], INVALID_VALUE),
        (
            [("SetPlanBatchSize", c_size_t(2)), ("SetPlanDistance", *[c_size_t(4)] * 2)],
            INVALID_VALUE,
        ),
        ([("SetPlanBatchSize", c_size_t(3))], INVALID_VALUE),
        ([("SetPlanBatchSize", c_size_t(2)), ("SetPlanPrecision", DOUBLE)], INVALID_VALUE),
        ([("SetResultLocation", OUT_OF_PLACE)], INVALID_BUFFER),
        ([("SetLayout", PLANAR, PLANAR)], INVALID_BUFFER),
    ],
)
def test_refusal_touches_no_data(ours, context, changes, status):
    data = context.upload(ONES)
    with Plan(ours, context, (8,)) as plan:
        for name, *arguments in changes:
            succeed(getattr(plan, name)(*arguments))
        assert plan.enqueue(FORWARD, [data, None]) == status
    assert np.array_equal(context.download(data, ONES), ONES)


def test_bad_arguments(ours, context):
    data, queues = context.upload(ONES), handles(context.queue)
    with Plan(ours, context, (8,)) as plan:
        assert plan.enqueue(0, [data]) == INVALID_VALUE
        assert plan.enqueue(FORWARD, []) == INVALID_BUFFER
        assert plan.enqueue(FORWARD, [data], queue=Context().queue) == INVALID_CONTEXT
        assert plan.BakePlan(1, None, None, None) == INVALID_QUEUE
        rest = (None, None, handles(data), None, None)
        assert plan.EnqueueTransform(FORWARD, 1, queues, 1, *rest) == INVALID_WAIT_LIST
        assert plan.GetPlanBatchSize(None) == INVALID_POINTER
        assert ours.clfftCopyPlan(byref(c_size_t()), None, plan.handle) == INVALID_CONTEXT
    assert ours.clfftDestroyPlan(byref(plan.handle)) == INVALID_PLAN


def test_a_refused_callback_stops_the_plan_and_its_copies(ours, context):
    data = context.upload(ONES)
    with Plan(ours, context, (8,)) as plan:
        succeed(plan.bake())
        assert plan.SetPlanCallback(b"load", b"", 0, 0, None, 0) == NOT_IMPLEMENTED
        assert plan.enqueue(FORWARD, [data]) == NOT_IMPLEMENTED
        with plan.copy() as copy:
            assert copy.bake() == NOT_IMPLEMENTED


def test_a_change_after_baking_takes_effect(ours, context):
    data = context.upload(ONES)
    with Plan(ours, context, (16,)) as plan:
        succeed(plan.bake())
        succeed(plan.SetPlanScale(FORWARD, c_float(2)))
        succeed(plan.enqueue(FORWARD, [data]))
    assert list(context.download(data, ONES)) == [32] + [0] * 15


def test_a_copy_runs_in_another_context(ours, context):
    other = Context()
    data = other.upload(ONES)
    with Plan(ours, context, (16,)) as plan, plan.copy(other) as copy:
        succeed(plan.bake())
        succeed(copy.enqueue(FORWARD, [data]))
    assert list(other.download(data, ONES)) == [16] + [0] * 15


@pytest.mark.usefixtures("context")
def test_teardown_ends_plans_and_releases_their_context(ours):
    def references() -> int:
        count, reference_count = c_int(), 0x1080
        succeed(
            fresh.cl.clGetContextInfo(
                fresh.handle, reference_count, c_size_t(4), byref(count), None
            )
        )
        return count.value

    fresh = Context()
    before = references()
    plan = Plan(ours, fresh, (16,))
    succeed(plan.bake())
    assert references() > before
    succeed(ours.clfftTeardown())
    assert references() == before
    assert plan.bake() == INVALID_PLAN
    with Plan(ours, fresh, (16,)) as later:
        succeed(later.bake())
