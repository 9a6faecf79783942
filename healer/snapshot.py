"""What one look at a queue, live or saved, hands on."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from healer.dag.records import Dagman
from healer.records import Job, JobId, Jobs


class Factory(NamedTuple):
    """A cluster whose jobs are materialized late."""

    cluster: int
    owner: str
    paused: int  # JobMaterializePaused
    reason: str


@dataclass
class Page:
    """The answer to one query."""

    jobs: Jobs = field(default_factory=Jobs)
    dagmans: list[Dagman] = field(default_factory=list)  # each is in `jobs` too
    factories: list[Factory] = field(default_factory=list)

    def add(self, other: "Page") -> None:
        self.jobs.extend(other.jobs)
        self.dagmans.extend(other.dagmans)
        self.factories.extend(other.factories)


@dataclass
class Snapshot:
    schedd: str
    now: int  # by the schedd's clock
    queued: int  # jobs in any state
    held: dict[JobId, Job]  # in a large queue, some were read up to ten cycles ago
    fresh: dict[JobId, Job]  # read in this cycle, in any state, from the queue or from history
    dagmans: dict[int, Dagman]  # in the queue, by cluster; they are read in every cycle
    factories: list[Factory] = field(default_factory=list)
    max_releases: int | None = None  # the schedd's SYSTEM_MAX_RELEASES
    departed: list[Dagman] = field(default_factory=list)  # since the last cycle

    def ancestors(self, job: Job) -> Iterator[Job]:
        """The DAGMan jobs above a node, nearest first. An owner can write any DAGManJobId, so they must match."""
        seen = {job.cluster}
        while job.dagman and job.dagman not in seen:
            seen.add(job.dagman)
            parent = self.fresh.get((job.dagman, 0))
            if parent is None or parent.owner != job.owner:
                return
            yield (job := parent)

    def with_opt_out(self, job: Job) -> Job:
        """The job, marked as opted out if any DAG above it is."""
        if job.dagman and not job.opted_out and any(parent.opted_out for parent in self.ancestors(job)):
            return job._replace(opted_out=True)
        return job
