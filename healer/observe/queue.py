"""Keep a picture of a schedd's held jobs, at little cost to the schedd."""

import time
from collections.abc import Collection, Iterable

from healer.condor import connect, queue
from healer.condor.connect import Target
from healer.condor.constraints import among, one_of
from healer.condor.dagman import SCHEDULER_UNIVERSE
from healer.dag.records import with_sub_dags
from healer.errors import HealerError
from healer.observe.pages import Pages
from healer.observe.worker import Worker
from healer.records import HELD, IDLE, Job, JobId, Wanted
from healer.snapshot import Page, Snapshot

SMALL_QUEUE = 5_000  # so many held jobs are simply all read in every cycle
SLICES = 10  # of a larger queue, each cycle reads what has changed and one slice
OVERLAP = 10  # seconds, for a change that reaches the queue a little after its timestamp
HISTORY_SPAN = 86400
SETTINGS_FOR = 60

# Held jobs, and those that healer has released, once they have news. The schedd tries these constraints on every
# job in every cycle, so each attribute that they name costs it dearly, and the quickest test comes first.
_NOT_IDLE = f"JobStatus != {IDLE}"
_HELD_OR_HEALED = f"(JobStatus == {HELD} || Healer isnt undefined)"
_DAGMANS = f"ProcId >= 0 && JobUniverse == {SCHEDULER_UNIVERSE}"
_FACTORIES = "ProcId is undefined && JobMaterializeDigestFile isnt undefined"


class Queue:
    """Everything kept here can be lost: the next look then reads the whole queue."""

    def __init__(self, target: Target, worker: Worker) -> None:
        self.target = target
        self.totals = queue.Totals(0, 0, 0, 0, 0)
        self._worker = worker
        self._pages = Pages(worker)
        self._held: dict[JobId, Job] = {}
        self._wanted: Wanted | None = None
        self._looks = 0
        self._last_look = 0  # less the overlap
        self._last_departure: JobId | None = None
        self._max_releases: int | None = None
        self._settings_expire = 0.0

    @property
    def name(self) -> str:
        """The schedd's own name, once it has been found."""
        return self.target.address.name if self.target.address else self.target.schedd or "local"

    def look(self, wanted: Wanted, jobs: Collection[JobId], dags: Collection[int], is_probing: bool) -> Snapshot:
        """Besides the usual, read these `jobs`, and the nodes that have just been submitted under these `dags`.

        While a storm `is_probing`, it is news too that a job's program has started.
        """
        last_look, is_new, totals = self._last_look, wanted != self._wanted, self.totals
        of_dags = Page()
        if totals.scheduler_jobs:
            of_dags = self._pages.read(self.target, _DAGMANS, wanted, 0, queue.read_dagmans)
        extras = [among(jobs)] if jobs else []
        if dags:
            lately = "" if is_new else f"EnteredCurrentStatus >= {last_look} && "
            is_node = one_of("DAGManJobId", with_sub_dags(dags, of_dags.dagmans))
            extras.append(f"JobStatus == {IDLE} && {lately}{is_node}")
        if is_new or totals.held <= SMALL_QUEUE or totals.now < last_look:
            page = self._read([f"{_NOT_IDLE} && {_HELD_OR_HEALED}", _FACTORIES, *extras], wanted, totals.held)
            self._held = {}
        else:
            part = self._looks % SLICES
            news = f"EnteredCurrentStatus >= {last_look}"
            news += f" || JobCurrentStartExecutingDate >= {last_look - 60}" * is_probing
            in_slice = f"(ClusterId + ProcId) % {SLICES} == {part}"
            picked = f"{_NOT_IDLE} && (({in_slice} || {news}) && {_HELD_OR_HEALED})"
            page = self._read([picked, _FACTORIES, *extras], wanted, totals.held // SLICES)
            self._held = {key: job for key, job in self._held.items() if sum(key) % SLICES != part}
        self._looks, self._wanted, self._last_look = self._looks + 1, wanted, totals.now - OVERLAP
        fresh = self._take(page.jobs + of_dags.jobs)  # a DAGMan job's record must agree with its DAG's
        dagmans = {dagman.cluster: dagman for dagman in of_dags.dagmans}
        return Snapshot(
            self.name, totals.now, totals.queued, self._held, fresh, dagmans, page.factories, self._max_releases
        )

    def add_departures(self, snapshot: Snapshot, jobs: Collection[JobId] = ()) -> None:
        """Add the DAGs, the jobs with a stamp and these `jobs`, if they have left the queue since the last call."""
        wanted = [f"JobUniverse == {SCHEDULER_UNIVERSE}", "Healer isnt undefined"]
        wanted += [f"ClusterId == {cluster} && ProcId == {proc}" for cluster, proc in jobs]  # history takes no table
        page, self._last_departure = self._worker.call(
            queue.history, self.target, " || ".join(wanted), self._last_departure, snapshot.now - HISTORY_SPAN
        )
        snapshot.fresh |= self._take(page.jobs)
        snapshot.departed += page.dagmans
        for dagman in page.dagmans:
            snapshot.dagmans.pop(dagman.cluster, None)

    def read_again(self, jobs: Collection[JobId]) -> dict[JobId, Job]:
        page = self._read([among(jobs)], self._wanted or Wanted(), len(jobs))
        self.forget(jobs)
        return self._take(page.jobs)

    def clusters(self, clusters: Collection[int]) -> list[Job]:
        """All the jobs of these clusters."""
        return self._read([f"ProcId >= 0 && {one_of('ClusterId', clusters)}"], Wanted(), len(clusters)).jobs

    def forget(self, jobs: Iterable[JobId]) -> None:
        for job in jobs:
            self._held.pop(job, None)

    def connect(self) -> None:
        """Read the schedd's clock. It is looked up only if its last address fails, so the collector may be down."""
        try:
            totals = self._worker.call(queue.totals, self.target) if self.target.address else None
        except HealerError:
            totals = None
        if totals is None:
            self.target, self._settings_expire = self._worker.call(connect.resolve, self.target), 0
            totals = self._worker.call(queue.totals, self.target)
        self.totals = totals
        if time.monotonic() >= self._settings_expire:
            self._max_releases = self._worker.call(connect.max_releases, self.target)
            self._settings_expire = time.monotonic() + SETTINGS_FOR

    def _read(self, alternatives: list[str], wanted: Wanted, expected: int) -> Page:
        return self._pages.read(self.target, " || ".join(alternatives), wanted, expected)

    def _take(self, jobs: list[Job]) -> dict[JobId, Job]:
        fresh = {(job.cluster, job.proc): job for job in jobs}
        for key, job in fresh.items():
            if job.status == HELD:
                self._held[key] = job
            else:
                self._held.pop(key, None)
        return fresh
