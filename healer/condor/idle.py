"""Read the idle jobs of a queue, without making the schedd send their Requirements once per job.

Every job is listed with a few plain values. The schedd has already sorted most jobs into autoclusters, and it
can group the rest on request. Then one job of each kind is read in full.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple, TypeVar

from healer.condor.bindings import classad, htcondor
from healer.condor.connect import Target, reaching, schedd
from healer.diagnose.idle import history
from healer.diagnose.idle.ads import Ad, as_text, string
from healer.diagnose.idle.shapes import (
    MATCHING_ATTRIBUTES,
    OTHER_ATTRIBUTES,
    Essence,
    Shape,
    essence,
    gather,
    is_quick_to_follow,
    job_id,
)
from healer.records import Job, JobId

T = TypeVar("T")

_LISTED_AT_ONCE = 102_000  # the bindings hold a whole answer in memory, while each further query scans the queue
_READ_AT_ONCE = 2_500


class Census(NamedTuple):
    now: int
    idle: int  # jobs of any age
    found: bool  # whether any job meets the constraint


def stuck(idle_after: float) -> str:
    """A constraint for at least all the jobs that `gather` will keep."""
    if not idle_after:
        return "JobStatus == 1"
    old = f"EnteredCurrentStatus <= time() - {idle_after}"
    looping = f"NumShadowStarts >= {history.LOOP_STARTS} && JobStartDate <= time() - {idle_after}"
    return f"JobStatus == 1 && ({old} || {looping})"


class Queue:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._schedd = schedd(target)

    def census(self, constraint: str) -> Census:
        """The schedd stops looking at the first job that it finds."""
        (summary,) = self._query(constraint, ["ClusterId"], limit=1, opts=htcondor.QueryOpt.SummaryOnly)
        return Census(summary["ServerTime"], summary["AllusersIdle"], summary["Jobs"] + summary["SchedulerJobs"] > 0)

    def shapes(self, constraint: str, census: Census, idle_after: float, read_by_slots: set[str]) -> list[Shape]:
        compared = ("autoclusterid", *(read_by_slots | OTHER_ATTRIBUTES) - MATCHING_ATTRIBUTES)

        def key(ad: Ad) -> tuple[str | None, ...]:
            return None if "autoclusterid" in ad else ad["clusterid"], *map(ad.get, compared)

        listed = {"clusterid", "procid", "enteredcurrentstatus", *history.ATTRIBUTES, *compared}
        kinds = gather(self._listing(constraint, listed, census.idle), key, census.now, idle_after)
        parts = [(shape.jobs, shape) for kind, shape in kinds.items() if kind[0] is None or len(shape.jobs) == 1]
        loose = [shape for kind, shape in kinds.items() if kind[0] is not None and len(shape.jobs) > 1]

        # The first job to be listed is also the first that the next scan meets, which can then stop early.
        samples = dict(self.read([shape.jobs[0].id for shape in loose], read_by_slots))
        runs = self._runs(samples, read_by_slots)
        parts += [(jobs, shape) for shape in loose for jobs in _split(shape.jobs, runs.get(shape.jobs[0].cluster, []))]

        shapes: dict[Hashable, Shape] = {}
        by_first = {jobs[0].id: (jobs, source) for jobs, source in parts}
        for first, kind in chain(samples.items(), self.read(by_first.keys() - samples.keys(), read_by_slots)):
            shapes.setdefault(kind, Shape(dict(kind))).take(*by_first[first])
        return list(shapes.values())

    def read(self, jobs: Collection[JobId], read_by_slots: set[str]) -> Iterator[tuple[JobId, Essence]]:
        """Those of the jobs that are still in the queue."""
        for batch in _batches(sorted(jobs)):
            table = "".join(f"j{cluster}_{proc} = true;" for cluster, proc in batch)
            # The bounds spare most jobs the look-up, which is the dearer test.
            bounds = f"ProcId <= {max(proc for _, proc in batch)} && ClusterId >= {batch[0][0]}"
            constraint = f'{bounds} && ClusterId <= {batch[-1][0]} && [{table}][strcat("j", ClusterId, "_", ProcId)]'
            # Whole ads, because for a projection the schedd follows references, however long that takes.
            for ad in as_text(_draining(self._query(constraint, [], limit=len(batch)))):
                yield job_id(ad), essence(ad, read_by_slots)

    def rejections(self, shape: Shape) -> list[history.Rejection]:
        """What the negotiator said of concurrency limits to other jobs, since it answers only the first of a kind."""
        if "concurrencylimits" not in shape.ad:
            return []
        constraint = 'JobStatus == 1 && substr(LastRejMatchReason, 0, 11) == "concurrency"'
        ads = self._query(constraint, ["LastRejMatchTime", "LastRejMatchReason"], limit=_READ_AT_ONCE)
        return [history.rejection_of(ad) for ad in as_text(ads)]

    def capped_users(self) -> list[Ad]:
        with reaching(str(self._target)):
            return list(as_text(self._schedd.queryUserAds("MaxJobsRunning isnt undefined")))

    def _listing(self, constraint: str, names: set[str], expected: int) -> Iterator[Ad]:
        pages = expected // _LISTED_AT_ONCE + 1
        for page in range(pages):
            share = f" && (ClusterId + ProcId) % {pages} == {page}" if pages > 1 else ""
            yield from as_text(_draining(self._query(constraint + share, names)))

    def _runs(self, samples: dict[JobId, Essence], names: set[str]) -> dict[int, list[range]]:
        """For each cluster, stretches of ProcId within which all idle jobs are alike."""
        spans = defaultdict(list)
        projection = {"clusterid", "jobstatus", "autoclusterid", "totalsubmitprocs", *names, *MATCHING_ATTRIBUTES}
        # The schedd tests this on each group too, so the projection must have all that it names.
        loose = "JobStatus == 1 && AutoClusterId is undefined && TotalSubmitProcs =!= 1"
        tangled = {str(cluster) for (cluster, _), kind in samples.items() if not is_quick_to_follow(kind)}
        loose += f" && !member(ClusterId, {{{','.join(tangled)}}})" if tangled else ""
        for batch in _batches(sorted({cluster for cluster, _ in samples})):
            constraint = f"ClusterId >= {batch[0]} && ClusterId <= {batch[-1]} && {loose}"
            for group in as_text(self._query(constraint, projection, opts=htcondor.QueryOpt.GroupBy)):
                ids = string(group, "jobids").split()  # such as "7.0 ... 7.99", whether or not all between are in it
                first, last = (int(ids[end].partition(".")[2]) for end in (0, -1))
                spans[int(group["clusterid"])].append((first, last + 1))
        return {cluster: list(_apart(sorted(found))) for cluster, found in spans.items()}

    def _query(self, constraint: str, names: Iterable[str], **options: int) -> list[classad.ClassAd]:
        with reaching(str(self._target)):
            return list(self._schedd.query(constraint, list(names), **options))


def _apart(spans: list[tuple[int, int]]) -> Iterator[range]:
    """Of sorted spans, those that overlap no other."""
    reached = 0
    for index, (start, stop) in enumerate(spans, 1):
        if start >= reached and (index == len(spans) or stop <= spans[index][0]):
            yield range(start, stop)
        reached = max(reached, stop)


def _split(jobs: list[Job], runs: list[range]) -> Iterable[list[Job]]:
    """One cluster's jobs by run. A job that is in none stands alone."""
    starts = [run.start for run in runs]
    parts = defaultdict(list)
    for job in jobs:
        index = bisect_right(starts, job.proc) - 1
        parts[starts[index] if index >= 0 and job.proc in runs[index] else job.proc].append(job)
    return parts.values()


def _batches(items: list[T]) -> Iterator[list[T]]:
    return (items[start : start + _READ_AT_ONCE] for start in range(0, len(items), _READ_AT_ONCE))


def _draining(ads: list[classad.ClassAd]) -> Iterator[classad.ClassAd]:
    """Let go of each ad once it has been read."""
    ads.reverse()
    while ads:
        yield ads.pop()
