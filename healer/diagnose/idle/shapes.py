"""Gather jobs into shapes. The jobs of a shape look alike to every slot, so one diagnosis serves them all."""

import math
from collections.abc import Callable, Iterable
from typing import TypeVar

from healer.diagnose.idle.ads import Ad, number
from healer.diagnose.idle.history import Rejection, Setback, history_of
from healer.diagnose.idle.syntax import is_literal, references
from healer.records import IDLE, Job, JobId

K = TypeVar("K")
Essence = tuple[tuple[str, str], ...]  # all of a job's attributes that a diagnosis can read

# What a diagnosis reads besides whatever Requirements on either side lead to. An autocluster vouches only for
# the first kind, so the second must be compared job by job.
MATCHING_ATTRIBUTES = frozenset(
    {"requirements", "requestcpus", "requestmemory", "requestdisk", "concurrencylimits", "flockto", "deferraltime"}
)
OTHER_ATTRIBUTES = frozenset({"owner", "accountinggroup", "jobuniverse", "gridresource", "managed"})


class Shape:
    __slots__ = ("ad", "jobs", "rejection", "setbacks")

    def __init__(self, ad: Ad) -> None:
        self.ad = ad
        self.jobs: list[Job] = []
        self.setbacks: dict[JobId, Setback] = {}
        self.rejection = Rejection()  # the latest of any of the jobs

    def take(self, jobs: list[Job], source: "Shape") -> None:
        """Add jobs that another shape holds."""
        self.jobs += jobs
        self.rejection = max(self.rejection, source.rejection)
        if source.setbacks:
            self.setbacks |= {job.id: source.setbacks[job.id] for job in jobs if job.id in source.setbacks}


def gather(ads: Iterable[Ad], key: Callable[[Ad], K], now: int, idle_after: float) -> dict[K, Shape]:
    """Sort the jobs that have been idle for long enough by `key`, into shapes whose ads are still to be filled in."""
    shapes: dict[K, Shape] = {}
    for ad in ads:
        since = int(number(ad, "enteredcurrentstatus"))
        history = history_of(ad, since, now)
        if idle_after and now - (history.looping_since or since) < idle_after:
            continue
        job = Job(*job_id(ad), history.owner, IDLE, since, history.opted_out, history.dagman)
        if (shape := shapes.get(kind := key(ad))) is None:
            shape = shapes[kind] = Shape({})
        shape.jobs.append(job)
        if history.setback:
            shape.setbacks[job.id] = history.setback
        if history.rejection > shape.rejection:
            shape.rejection = history.rejection
    return shapes


def job_id(ad: Ad) -> JobId:
    return int(ad["clusterid"]), int(ad["procid"])


def essence(ad: Ad, names: Iterable[str]) -> Essence:
    """These attributes, those that a diagnosis always reads, and all that any of them refer to."""
    pending = list(ad.keys() & {*names, *MATCHING_ATTRIBUTES, *OTHER_ATTRIBUTES})
    found = set(pending)
    for name in pending:
        if not is_literal(ad[name]):
            new = {read for scope, read, _ in references(ad[name]) if scope != "target" and read in ad} - found
            pending += new
            found |= new
    return tuple((name, ad[name]) for name in sorted(found))


def is_quick_to_follow(job: Essence) -> bool:
    """Whether even the worst arrangement of these references would be quick for a schedd to walk."""
    return sum(math.log10(len(references(text)) + 1) for _, text in job if not is_literal(text)) < 6


def slot_attributes(jobs: Iterable[Ad]) -> set[str]:
    """What these jobs can read of a slot."""
    return {
        name
        for job in jobs
        for text in job.values()
        if not is_literal(text)
        for scope, name, _ in references(text)
        if scope == "target" or (not scope and name not in job)
    }
