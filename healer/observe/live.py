"""A live schedd, with the workers that read it, its pool and its DAGs' files."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from healer.condor import connect, hosts, slots
from healer.condor.connect import Target
from healer.dag.records import Dagman
from healer.decide.plan import Past
from healer.diagnose import findings
from healer.errors import HealerError
from healer.observe.collector import Collector
from healer.observe.dags import DagReader
from healer.observe.failures import Failures
from healer.observe.queue import Queue
from healer.observe.source import clusters_with_live_siblings
from healer.observe.surveys import Surveys
from healer.observe.worker import Worker
from healer.records import HELD, Finding, Job, JobId, Places, Removal
from healer.rulebook import Rulebook
from healer.snapshot import Snapshot


class Live:
    def __init__(self, target: Target, deadline: float, elastic: bool, surveys: Surveys) -> None:
        self.problems: list[str] = []
        self.worker = Worker(f"a call to {target}", deadline)
        self.queue = Queue(target, self.worker)
        self.surveys = surveys
        self._elastic = elastic
        self._collector = Collector(self.problems)
        self._failures = Failures()

    @property
    def target(self) -> Target:
        return self.queue.target

    @cached_property
    def _dag_reader(self) -> DagReader:
        return DagReader(local=connect.is_local(self.target))

    def connect(self) -> tuple[str, int]:
        self.problems.clear()
        self.queue.connect()
        return self.queue.name, self.queue.totals.now

    def look(self, rulebook: Rulebook, past: Past) -> Snapshot:
        taught = {dag for (dag, _), lesson in past.lessons.items() if lesson.raised or lesson.avoided}
        snapshot = self.queue.look(rulebook.wanted, past.nudged, taught, is_probing=bool(past.weather.active))
        if self.queue.totals.idle:
            wanted = rulebook.wanted if rulebook.looks_into_idle_jobs else None
            self.surveys.start(self.target, rulebook.policy.limits.idle_after, self._elastic, wanted, snapshot.queued)
        else:
            self.surveys.clear()
        try:
            self.queue.add_departures(snapshot, past.nudged)
        except HealerError as error:
            self.problems.append(str(error))
        self._failures.note(snapshot)
        return snapshot

    def failures(self, snapshot: Snapshot, past: Past) -> list[Finding]:
        return self._failures.findings(snapshot, self._dag_reader, past.factories)

    def idle(self, snapshot: Snapshot) -> list[Finding]:
        return findings.idle(snapshot, self.surveys.latest())

    def largest(self) -> Mapping[str, int] | None:
        return {} if self._elastic else self._collector.recall(slots.largest, self.target)

    def host_cores(self) -> Mapping[str, float]:
        return self._collector.recall(hosts.cores, self.target) or {}

    def fit_elsewhere(self, jobs: Mapping[JobId, Places]) -> set[JobId]:
        from healer.observe import idle

        fitting = set(jobs)
        for attribute in {attribute for places in jobs.values() for attribute, _ in places}:
            values = {job: tuple(value for name, value in jobs[job] if name == attribute) for job in fitting}
            questions = [(job, attribute, avoided) for job, avoided in values.items()]
            fitting = self._collector.ask(idle.fit_elsewhere, self.target, questions) or set()
        return fitting

    def removals(self, jobs: list[Job], snapshot: Snapshot) -> list[Removal]:
        nodes: dict[Dagman, set[str]] = defaultdict(set)
        for job in jobs:
            dagman = snapshot.dagmans.get(job.dagman or 0)
            if dagman and job.node and job.owner == dagman.owner and job.status == HELD:
                nodes[dagman].add(job.node)
        retrying = self._dag_reader.retrying(nodes)
        clusters = {job.cluster for job in jobs if job.has_siblings}
        crowded = clusters_with_live_siblings(self.queue.clusters(clusters)) if clusters else set()
        owners = {dagman.cluster: dagman.owner for dagman in nodes}
        return [
            Removal((job.dagman, job.node) in retrying and owners[job.dagman or 0] == job.owner, job.cluster in crowded)
            for job in jobs
        ]

    def close(self) -> None:
        workers = (self.worker, self.surveys.worker, self._collector.worker)
        for worker in workers:  # each takes a moment, so they stop together
            worker.stop()
        if "_dag_reader" in self.__dict__:
            self._dag_reader.close()
        for worker in workers:
            worker.close()
