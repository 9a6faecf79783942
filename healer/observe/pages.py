"""Read many jobs, a page at a time, whatever their owners have put in them."""

import math
from collections.abc import Callable

from healer.condor import queue
from healer.condor.connect import Target
from healer.condor.constraints import one_of
from healer.condor.queue import PAGE
from healer.errors import HealerError
from healer.observe.worker import Worker
from healer.records import Wanted
from healer.snapshot import Page

Read = Callable[[Target, str, Wanted, int], Page | None]

MAX_TANGLED = 1000


class Pages:
    """To send some attributes, the schedd first follows their references, and a job can make that take for ever.

    Such a job fails every query that includes it, unless whole ads are asked for. So after a failure the jobs are
    read whole once, and from then on only the clusters that turned out to be odd are.
    """

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._tangled: list[int] = []

    def read(self, target: Target, constraint: str, wanted: Wanted, expected: int, how: Read = queue.read) -> Page:
        is_tangled = one_of("ClusterId", self._tangled)
        try:
            usual = f"({constraint}) && !({is_tangled})" if self._tangled else constraint
            page = self._paged(how, PAGE, target, usual, wanted, expected)
        except HealerError:
            count = self._worker.call(queue.count, target, constraint)  # which fails too, if the schedd is at fault
            page = self._paged(queue.read_whole, PAGE // 10, target, constraint, wanted, count)
            self._tangled = list({job.cluster for job in page.jobs if job.fault}.union(self._tangled))[-MAX_TANGLED:]
            return page
        if self._tangled:
            page.add(self._paged(queue.read_whole, PAGE // 10, target, f"{is_tangled} && ({constraint})", wanted, 0))
        return page

    def _paged(self, how: Read, size: int, target: Target, constraint: str, wanted: Wanted, expected: int) -> Page:
        if expected <= size:
            if page := self._worker.call(how, target, constraint, wanted, size):
                return page
            expected = self._worker.call(queue.count, target, constraint)
        pages = math.ceil(expected / size) or 1
        # The division keeps pages even within a slice of the queue, whose numbers all end in one digit.
        parts = (f"{queue.NUMBER} / 10 % {pages} == {number} && ({constraint})" for number in range(pages))
        whole = Page()
        with self._worker.crew(2) as crew:  # one turns ads into records while the schedd answers the other
            for future in [crew.start(how, target, part, wanted, -1) for part in parts]:
                whole.add(crew.finish(future) or Page())
        return whole
