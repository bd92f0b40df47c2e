"""Events, threads and devices, on a driver that runs its queues side by side."""

import time
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_float, c_int, c_size_t, c_uint64, c_void_p

import numpy as np
import pytest
from client import ANY_DEVICE, FORWARD, Context, Plan, handles, succeed

DEVICE_MISMATCH = 4104
DEVICE_PLATFORM, EVENT_STATUS, COMPLETE, RUNNING = 0x1031, 0x11D3, 0, 1

# The sums of these are exact, and every test uses the one kernel.
ONES = np.ones(8, "c8")
SPECTRUM = np.array([8] + [0] * 7, "c8")


def status_of(context: Context, event: c_void_p) -> int:
    status = c_int()
    succeed(context.cl.clGetEventInfo(event, EVENT_STATUS, c_size_t(4), byref(status), None))
    return status.value


def test_waits_for_each_event_and_signals_its_end(ours, context):
    gates = [context.create("UserEvent", context.handle) for _ in range(2)]
    data, done, reader = context.upload(ONES), c_void_p(), context.create_queue()
    with Plan(ours, context, (8,)) as plan:
        # Compiling at the first launch would pass for waiting.
        succeed(plan.enqueue(FORWARD, [context.upload(ONES)]))
        succeed(context.cl.clFinish(context.queue))
        succeed(plan.enqueue(FORWARD, [data], after=gates, done=done))
    succeed(context.cl.clFlush(context.queue))
    held_back = []
    for gate in gates:
        time.sleep(0.2)
        held_back.append(status_of(context, done) > RUNNING)
        succeed(context.cl.clSetUserEventStatus(gate, COMPLETE))
    succeed(context.cl.clWaitForEvents(1, byref(done)))
    assert held_back == [True, True]
    assert np.array_equal(context.download(data, ONES, reader), SPECTRUM)
    succeed(context.cl.clReleaseEvent(done))


def test_threads_share_a_plan_while_it_changes(ours, context):
    def work(_: int) -> None:
        queue = context.create_queue()
        for _ in range(25):
            succeed(shared.SetPlanScale(FORWARD, c_float(1)))
            with shared.copy() as own:
                for plan in (shared, own):
                    data = context.upload(ONES)
                    succeed(plan.enqueue(FORWARD, [data], queue=queue))
                    assert np.array_equal(context.download(data, ONES, queue), SPECTRUM)

    with Plan(ours, context, (8,)) as shared, ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


@pytest.mark.usefixtures("context")
def test_a_plan_runs_only_on_the_device_it_was_baked_for(ours):
    pair, platform, devices, count = Context(), c_void_p(), handles(None, None), c_int()
    succeed(
        pair.cl.clGetDeviceInfo(pair.device, DEVICE_PLATFORM, c_size_t(8), byref(platform), None)
    )
    succeed(pair.cl.clGetDeviceIDs(platform, c_uint64(ANY_DEVICE), 2, devices, byref(count)))
    if count.value < 2:
        pytest.skip("the platform has only one device")
    pair.handle = pair.create("Context", None, 2, devices, None, None)
    pair.queue, second = (
        pair.create("CommandQueue", pair.handle, c_void_p(device), c_uint64(0))
        for device in devices
    )
    with Plan(ours, pair, (8,)) as plan:
        succeed(plan.bake())
        assert plan.enqueue(FORWARD, [pair.upload(ONES)], queue=second) == DEVICE_MISMATCH
