"""Diagnose idle jobs beside the healing of held ones, so that a slow diagnosis delays nothing."""

from concurrent.futures import Future, wait
from typing import TYPE_CHECKING

from healer.diagnose.idle.causes import IdleGroup, Memory, Survey
from healer.observe.worker import Worker
from healer.records import Job, JobId, Wanted

if TYPE_CHECKING:
    from healer.condor.connect import Target

DEADLINE = 300
JOBS_PER_CYCLE = 20_000  # a larger queue is surveyed in fewer cycles, down to one in ten


class Surveys:
    def __init__(self, patience: float | None) -> None:
        """A cycle waits `patience` seconds for a survey, and then goes on with the one before."""
        self.worker = Worker("diagnosing idle jobs", DEADLINE)
        self._patience = patience
        self._running: Future[Survey] | None = None
        self._groups: list[IdleGroup] = []
        self._memory: Memory | None = None
        self._cycles_since = 10

    def warm_up(self) -> None:
        """Have the worker start and load its code while the schedd is being found."""
        self.worker.start(_load)

    def start(self, target: "Target", idle_after: float, elastic: bool, wanted: Wanted | None, queued: int) -> None:
        self._cycles_since += 1
        if not self._running and self._cycles_since >= min(queued / JOBS_PER_CYCLE, 10):
            self._running = self.worker.start(_survey, target, idle_after, elastic, self._memory, wanted)
            self._cycles_since = 0

    def clear(self) -> None:
        self._groups = []

    def latest(self) -> list[IdleGroup]:
        if not (self._running and wait([self._running], self._patience).done):
            return self._groups
        finished, self._running, self._groups = self._running, None, []
        _, groups, self._memory = self.worker.finish(finished)
        self._groups = [group._replace(nudge_helps=False) for group in groups]  # only fresh evidence earns a nudge
        return groups


def _load() -> None:
    from healer.observe import idle  # noqa: F401


def _survey(target: "Target", idle_after: float, elastic: bool, memory: Memory | None, wanted: Wanted | None) -> Survey:
    """Runs in the worker. With `wanted`, the jobs are read in full, for rules that look into their ads."""
    from healer.observe import idle

    survey = idle.survey(target, idle_after, elastic, memory)
    if wanted is None or not survey.groups:
        return survey

    from healer.condor import constraints, queue

    ids = [job.id for group in survey.groups for job in group.jobs]
    read: dict[JobId, Job] = {}
    for start in range(0, len(ids), queue.PAGE):
        page = queue.read(target, constraints.among(ids[start : start + queue.PAGE]), wanted)
        read |= {job.id: job for job in (page.jobs if page else ())}
    for group in survey.groups:
        group.jobs[:] = [read.get(job.id, job) for job in group.jobs]
    return survey
