"""A cache of plans, bounded in count and in bytes, which threads can share."""

import dataclasses
import itertools
import os
import threading
from collections.abc import Hashable
from typing import Any, NamedTuple

from ._types import PlanHandle


class Planned(NamedTuple):
    handle: PlanHandle
    workspace_bytes: int  # which each run brings
    held_bytes: int = 0  # an estimate of the plan's tables and buffers


@dataclasses.dataclass(slots=True)
class _Entry:
    plan: Planned
    last_use: int


_clock = itertools.count()

# A signal handler or a finaliser may start a transform while its thread holds the lock.
_lock = threading.RLock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)

# So that a loop over a few huge transforms does not plan them again and again.
_ALWAYS_KEPT = 4


class PlanCache:
    """Drops the least recently used plan. One that is still running lives until it ends."""

    def __init__(self, most_plans: int = 128, most_bytes: int = 256 << 20) -> None:
        self._most_plans, self._most_bytes = most_plans, most_bytes
        self._entries: dict[Hashable, _Entry] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy starts empty, since plans cannot leave their process."""
        return PlanCache, (self._most_plans, self._most_bytes)

    def get(self, *call: Any) -> Planned:
        """The result of a function and its arguments. A hit takes no lock, nor does planning."""
        entry = self._entries.get(call)
        if entry is None:
            return self._insert(call, call[0](*call[1:]))
        entry.last_use = next(_clock)
        return entry.plan

    def _insert(self, call: Hashable, plan: Planned) -> Planned:
        with _lock:
            self._entries[call] = _Entry(plan, next(_clock))
            # Destroying a plan can wait for a GPU, so this list keeps them all beyond the lock.
            by_age = sorted(self._entries.copy().items(), key=lambda item: -item[1].last_use)
            held = 0
            for newer, (key, entry) in enumerate(by_age):
                held += entry.plan.held_bytes
                if newer >= (_ALWAYS_KEPT if held > self._most_bytes else self._most_plans):
                    self._entries.pop(key, None)
        return plan


shared_plans = PlanCache()
