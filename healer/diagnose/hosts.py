"""Name the execute hosts that produce far more than their share of holds."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from healer.records import MACHINE, Job, JobId

WINDOW = 3600
MIN_HOLDS = 5
TIMES_THE_REST = 4  # holds per core, against those of all other hosts together
MOST_NAMED = 5


class HostRecord:
    def __init__(self) -> None:
        self._holds: dict[tuple[JobId, int], tuple[str, int]] = {}

    def note(self, jobs: Iterable[Job], now: int) -> None:
        self._holds = {key: hold for key, hold in self._holds.items() if now - hold[1] < WINDOW}
        for job in jobs:
            if job.places and job.places[0][0] == MACHINE and now - job.since < WINDOW and not job.is_deliberate:
                self._holds[job.id, job.holds] = job.places[0][1], job.since

    def suspects(self, cores_by_host: Callable[[], Mapping[str, float]]) -> list[tuple[str, int]]:
        """The worst hosts with their holds. The pool is asked for only if some host has enough of them."""
        counts = Counter(host for host, _ in self._holds.values())
        if max(counts.values(), default=0) < MIN_HOLDS:
            return []
        cores = cores_by_host()
        all_cores, all_holds = sum(cores.values()), counts.total()

        def stands_out(host: str, holds: int) -> bool:
            own = cores.get(host, 0)
            # One hold is added to the rest, so that chance alone does not mark a host in a quiet pool.
            return 0 < own < all_cores and holds / own >= TIMES_THE_REST * (all_holds - holds + 1) / (all_cores - own)

        worst = ((host, holds) for host, holds in counts.most_common() if holds >= MIN_HOLDS)
        return [(host, holds) for host, holds in worst if stands_out(host, holds)][:MOST_NAMED]
