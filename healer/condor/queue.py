"""Query a schedd's queue and history."""

from collections.abc import Iterable
from typing import NamedTuple

from healer.condor import connect, dagman, jobs
from healer.condor.bindings import classad, htcondor
from healer.condor.connect import Target, reaching
from healer.records import JobId, Wanted
from healer.snapshot import Factory, Page

PAGE = 17_000  # jobs in one answer, which the bindings hold in memory all at once
NUMBER = "(ClusterId + (ProcId ?: 0))"  # to divide a queue by

_FACTORY_ATTRIBUTES = ("JobMaterializePaused", "JobMaterializePauseReason")


class Totals(NamedTuple):
    now: int  # the schedd's clock
    queued: int
    held: int
    idle: int
    scheduler_jobs: int  # in the scheduler universe, as DAGMan is


def totals(target: Target) -> Totals:
    """The schedd keeps these up to date, so asking costs no scan."""
    with reaching(str(target)):
        [summary] = connect.schedd(target).query("true", limit=1, opts=htcondor.QueryOpt.SummaryOnly)
    queued, held, idle = (
        summary.get(f"Allusers{name}", 0) + summary.get(f"AllusersScheduler{name}", 0)
        for name in ("Jobs", "Held", "Idle")
    )
    return Totals(summary["ServerTime"], queued, held, idle, summary.get("AllusersSchedulerJobs", 0))


def count(target: Target, constraint: str) -> int:
    with reaching(str(target)):
        [summary] = connect.schedd(target).query(constraint, opts=htcondor.QueryOpt.SummaryOnly)
    return int(summary["Jobs"] + summary.get("SchedulerJobs", 0))


def read(target: Target, constraint: str, wanted: Wanted, limit: int = -1) -> Page | None:
    """The jobs and factories that match, or None if there are more than a given `limit`."""
    page = _read(target, constraint, wanted, limit, [*jobs.projection(wanted), *_FACTORY_ATTRIBUTES])
    return page and Page(page.jobs, [], page.factories)


def read_dagmans(target: Target, constraint: str, wanted: Wanted, limit: int = -1) -> Page | None:
    """The same, with what tells of a DAG. That includes Arguments, which is too long to ask of every job."""
    return _read(target, constraint, wanted, limit, [*jobs.projection(wanted), *dagman.ATTRIBUTES])


def read_whole(target: Target, constraint: str, wanted: Wanted, limit: int = -1) -> Page | None:
    """The same from whole ads, at five times the cost."""
    return _read(target, constraint, wanted, limit, [])


def _read(target: Target, constraint: str, wanted: Wanted, limit: int, attributes: list[str]) -> Page | None:
    with reaching(str(target)):
        ads = connect.schedd(target).query(
            constraint, attributes, limit=limit + 1 if limit > 0 else -1, opts=htcondor.QueryOpt.IncludeClusterAd
        )
    return None if 0 < limit < len(ads) else page_of(ads, wanted, vet=not attributes)


def page_of(ads: Iterable[classad.ClassAd], wanted: Wanted, vet: bool = False) -> Page:
    page = Page()
    reader = jobs.JobReader(wanted, vet)
    for ad in ads:
        values = reader.values(ad)
        raw = values.raw
        if "procid" not in raw and "clusterid" in raw:
            paused = raw.get("jobmaterializepaused")
            paused = paused if type(paused) is int else 0
            reason = str(raw.get("jobmaterializepausereason") or "")[:1000]
            page.factories.append(Factory(raw["clusterid"], str(raw.get("owner")), paused, reason))
            continue
        page.jobs.append(job := reader.job(values))
        if job.runs_others and (found := dagman.dagman_from(raw)):
            page.dagmans.append(found)
    return page


def history(target: Target, constraint: str, last: JobId | None, oldest: int) -> tuple[Page, JobId | None]:
    """The matching jobs that left the queue after the job `last` and the time `oldest`, and the newest to leave."""
    with reaching(f"the history of {target}"):
        schedd = connect.schedd(target)
        newest = [(ad["ClusterId"], ad["ProcId"]) for ad in schedd.history("true", ["ClusterId", "ProcId"], match=1)]
        if not newest or newest == [last]:
            return Page(), last
        # A job that lingered in the queue is recorded long after it ended, so its time must not stop the search.
        stop = f"EnteredCurrentStatus < {oldest} && (LeaveJobInQueue ?: false) =?= false"
        if last:
            stop += f" || ClusterId == {last[0]} && ProcId == {last[1]}"
        ads = schedd.history(constraint, [*jobs.projection(Wanted()), *dagman.ATTRIBUTES], since=stop)
    return page_of(ads, Wanted()), newest[0]
