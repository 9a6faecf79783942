"""Run many small reads in turn, stepping around any that blocks.

A deadline on the whole batch would not say which DAG is on a hung mount, and would be paid again in every cycle.
Here a blocked read keeps its thread, a new thread takes the rest, and that DAG is skipped until its read returns.
"""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

MAX_WAIT = 2.0  # seconds for one batch; what is left over goes first in the next
STALL = 0.05  # seconds without progress, after which another thread takes over
MAX_BLOCKED_PER_OWNER = 16


class Errand(NamedTuple, Generic[T]):
    cluster: int
    owner: str
    work: Callable[[], T]


class Errands:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._busy: set[int] = set()
        self._busy_by_owner: Counter[str] = Counter()

    def run(self, errands: Iterable[Errand[T]]) -> dict[int, T]:
        """The results, by cluster, of the errands that finish in time."""
        waiting = deque(errands)
        results: dict[int, T] = {}
        threads: list[threading.Thread] = []
        deadline = time.monotonic() + MAX_WAIT
        left = -1
        while waiting and time.monotonic() < deadline:
            if left in (-1, len(waiting)) or not threads[-1].is_alive():
                threads.append(threading.Thread(target=self._work, args=(waiting, results), daemon=True))
                threads[-1].start()
            left = len(waiting)
            threads[-1].join(STALL)
        with self._lock:
            waiting.clear()
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))
        with self._lock:
            return dict(results)

    def _work(self, waiting: deque[Errand[T]], results: dict[int, T]) -> None:
        while errand := self._claim(waiting):
            try:
                result = errand.work()
                with self._lock:
                    results[errand.cluster] = result
            finally:
                with self._lock:
                    self._busy.remove(errand.cluster)
                    self._busy_by_owner[errand.owner] -= 1

    def _claim(self, waiting: deque[Errand[T]]) -> Errand[T] | None:
        with self._lock:
            while waiting:
                errand = waiting.popleft()
                if errand.cluster not in self._busy and self._busy_by_owner[errand.owner] < MAX_BLOCKED_PER_OWNER:
                    self._busy.add(errand.cluster)
                    self._busy_by_owner[errand.owner] += 1
                    return errand
        return None
