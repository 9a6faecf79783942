"""A live schedd, seen through a keyhole: only one job, cluster or DAG is read."""

from collections.abc import Mapping
from functools import cached_property

from healer.condor import connect, focus, slots
from healer.condor.connect import Target
from healer.decide.plan import Past
from healer.diagnose import failures, findings
from healer.diagnose.idle.causes import IdleExplanation, IdleGroup
from healer.errors import HealerError
from healer.observe.live import Live
from healer.observe.surveys import Surveys
from healer.records import HELD, IDLE, Finding, Job, JobId, Places
from healer.rulebook import Rulebook
from healer.selection import JobSpec
from healer.snapshot import Snapshot

MOST_IDLE = 3  # jobs diagnosed, since each costs the schedd a few scans


class Focus(Live):
    def __init__(self, target: Target, deadline: float, elastic: bool, spec: JobSpec, slot: str | None) -> None:
        super().__init__(target, deadline, elastic, Surveys(None))
        self.excerpt = focus.Excerpt()
        self.matches: dict[JobId, IdleExplanation] = {}
        self._spec = spec
        self._slot = slot
        self.worker.start(connect.is_local, target)  # any call will do, to have it start while the policy is read

    def look(self, rulebook: Rulebook, past: Past) -> Snapshot:
        self.excerpt = found = self.worker.call(focus.read, self.target, self._spec, rulebook.wanted)
        held = {job.id: job for job in (*found.named, *found.nodes) if job.status == HELD}
        fresh = {job.id: job for job in found.page.jobs}
        dagmans = {each.cluster: each for each in found.page.dagmans}
        totals, most = self.queue.totals, self.worker.call(connect.max_releases, self.target) if held else None
        return Snapshot(self.queue.name, totals.now, totals.queued, held, fresh, dagmans, found.page.factories, most)

    def failures(self, snapshot: Snapshot, past: Past) -> list[Finding]:
        """Unlike a cycle, this reports a DAG however long ago it failed, and a sub-DAG under its own name."""
        cluster = self._spec.cluster
        failed = self._dag_reader.failures(snapshot.dagmans[each] for each in self.excerpt.dags)
        if cluster in failed:
            job = snapshot.with_opt_out(snapshot.fresh[cluster, 0])
            return [failures.dag_finding(job, snapshot.dagmans[cluster], failed[cluster])]
        broken = [each for each in snapshot.factories if failures.has_failed(each)]
        return [failures.factory_finding(each, past.factories.get(cluster, (each, snapshot.now))[1]) for each in broken]

    def idle(self, snapshot: Snapshot) -> list[Finding]:
        """The longest-waiting job of each cluster stands for it."""
        oldest: dict[int, Job] = {}
        for job in sorted((*self.excerpt.named, *self.excerpt.nodes), key=lambda job: job.since):
            if job.status == IDLE:
                oldest.setdefault(job.cluster, job)
        groups = []
        for job in list(oldest.values())[:MOST_IDLE]:
            try:
                match = self.worker.call(_explain, self.target, job.id, self._slot, self._elastic)
            except HealerError as error:  # it may have started meanwhile
                self.problems.append(str(error))
                continue
            self.matches[job.id] = match
            groups.append(IdleGroup(match.cause, match.detail, [job], match.nudge_helps))
        return findings.idle(snapshot, groups)

    def largest(self) -> Mapping[str, int] | None:
        return {} if self._elastic else self._largest

    @cached_property
    def _largest(self) -> Mapping[str, int] | None:
        """A cycle has a second worker for the collector, which would take longer to start than all the rest."""
        try:
            return self.worker.call(slots.largest, self.target)
        except HealerError as error:
            self.problems.append(str(error))
            return None

    def fit_elsewhere(self, jobs: Mapping[JobId, Places]) -> set[JobId]:
        return set(jobs)  # an explanation says "if another fits"


def _explain(target: Target, job: JobId, slot: str | None, elastic: bool) -> IdleExplanation:
    """Runs in the worker, which alone needs to load the matching."""
    from healer.observe import idle

    return idle.explain(target, job, slot, elastic)
