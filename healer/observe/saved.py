"""A queue saved from `condor_q`, and perhaps a pool saved from `condor_status`. No daemon is contacted."""

import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from healer.condor import queue, saved, slots
from healer.condor.bindings import classad
from healer.decide.plan import Past
from healer.diagnose import findings
from healer.errors import HealerError
from healer.observe.dags import DagReader
from healer.observe.failures import Failures
from healer.observe.source import clusters_with_live_siblings
from healer.records import HELD, IDLE, Finding, Job, JobId, Places, Removal
from healer.rulebook import Rulebook
from healer.snapshot import Snapshot


class Saved:
    def __init__(self, jobs: Path, slots: Path | None, schedd: str | None, elastic: bool) -> None:
        self.problems: list[str] = []
        self._path = jobs
        self._slots = _slots_in(slots) if slots else None
        self._schedd = schedd
        self._elastic = elastic
        self._now = 0
        self._idle: list[classad.ClassAd] = []

    def connect(self) -> tuple[str, int]:
        return self._schedd or "saved", int(time.time())

    def look(self, rulebook: Rulebook, past: Past) -> Snapshot:
        self._idle_after = rulebook.policy.limits.idle_after
        page = queue.page_of(self._job_ads(), rulebook.wanted)
        jobs = {job.id: job for job in page.jobs}
        if hidden := len(page.jobs) - len(jobs):
            self.problems.append(f"{self._path}: {hidden:,} ad(s) repeat a job id; save each schedd to its own file")
        held = {key: job for key, job in jobs.items() if job.status == HELD or (job.fault and not job.status)}
        dagmans = {dagman.cluster: dagman for dagman in page.dagmans}
        now = self._now or int(time.time())
        return Snapshot(self._schedd or "saved", now, len(jobs), held, jobs, dagmans, page.factories)

    def _job_ads(self) -> Iterator[classad.ClassAd]:
        nameless = []
        for count, ad in enumerate(saved.ads_in(self._path), 1):
            if "ClusterId" not in ad and "JobStatus" not in ad:
                raise HealerError(f"{self._path}: ad {count} is not a job's; --jobs takes the output of condor_q")
            if "ProcId" not in ad and not any(name.lower().startswith("jobmaterialize") for name in ad):
                nameless.append(count)  # it would pass for a factory
                continue
            if type(sent := ad.get("ServerTime")) is int:
                self._now = max(self._now, sent)
            if self._schedd is None and type(global_id := ad.get("GlobalJobId")) is str:
                self._schedd = global_id.partition("#")[0]
            if type(status := ad.get("JobStatus")) is int and status == IDLE:
                self._idle.append(ad)
            yield ad
        if nameless:
            self.problems.append(f"{self._path}: skipped {len(nameless):,} ad(s) with no ProcId, from ad {nameless[0]}")

    def failures(self, snapshot: Snapshot, past: Past) -> list[Finding]:
        return Failures().findings(snapshot, DagReader(local=False), past.factories)

    def idle(self, snapshot: Snapshot) -> list[Finding]:
        if not self._idle:
            return []
        from healer.observe import idle

        groups = idle.survey_saved(self._idle, self._slots, snapshot.now, self._idle_after, self._elastic)
        for group in groups:
            group.jobs[:] = [snapshot.fresh.get(job.id, job) for job in group.jobs]
        return findings.idle(snapshot, groups)

    def largest(self) -> Mapping[str, int]:
        return {} if self._elastic else slots.largest_of(self._slots or [])

    def removals(self, jobs: list[Job], snapshot: Snapshot) -> list[Removal]:
        crowded = clusters_with_live_siblings(snapshot.fresh.values())
        # The paths in saved ads may be from any host, so no DAG's files are read.
        return [Removal(dag_retry=False, live_siblings=job.cluster in crowded) for job in jobs]

    def fit_elsewhere(self, jobs: Mapping[JobId, Places]) -> set[JobId]:
        return set(jobs)  # a plan does not show it


def _slots_in(path: Path) -> list[classad.ClassAd]:
    ads = list(saved.ads_in(path))
    if any("ProcId" in ad and "Cpus" not in ad for ad in ads):
        raise HealerError(f"{path} holds jobs; --slots takes the output of condor_status")
    return ads
