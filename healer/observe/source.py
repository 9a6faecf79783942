"""What a cycle can ask of a queue, whether it is live or saved."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Protocol

from healer.decide.plan import Lookups, Past
from healer.records import COMPLETED, HELD, REMOVED, Finding, Job
from healer.rulebook import Rulebook
from healer.snapshot import Snapshot


class Source(Lookups, Protocol):
    """Its methods raise HealerError."""

    problems: list[str]  # that it has worked around since `connect`

    def connect(self) -> tuple[str, int]:
        """The schedd's name and its clock."""

    def look(self, rulebook: Rulebook, past: Past) -> Snapshot: ...

    def failures(self, snapshot: Snapshot, past: Past) -> list[Finding]: ...

    def idle(self, snapshot: Snapshot) -> list[Finding]: ...


def clusters_with_live_siblings(jobs: Iterable[Job]) -> set[int]:
    """DAGMan answers the removal of one job by removing its whole cluster.

    That loses nothing only if all the others are held for the same reason and have come as far down their steps.
    """
    kinds: dict[int, set[object]] = defaultdict(set)
    for job in jobs:
        if job.status not in (REMOVED, COMPLETED):
            is_stuck = job.status == HELD and not (job.is_deliberate or job.has_saved_work)
            kinds[job.cluster].add((job.code, job.subcode, job.progress.rungs) if is_stuck else job.id)
    return {cluster for cluster, found in kinds.items() if len(found) > 1}
