"""Read a queue and its pool, and say why idle jobs are idle. These functions run in a worker of their own."""

import contextlib
import gc
from collections.abc import Callable, Iterator
from functools import cache, reduce
from operator import or_

from healer.condor.bindings import classad
from healer.condor.connect import Target, resolve
from healer.condor.daemons import read_daemons
from healer.condor.idle import Queue, stuck
from healer.condor.slots import Slots
from healer.diagnose.idle.ads import Ad, as_text, string
from healer.diagnose.idle.bitsets import Rows
from healer.diagnose.idle.blame import every_clause
from healer.diagnose.idle.causes import IdleExplanation, IdleGroup, Memory, Survey
from healer.diagnose.idle.diagnosis import UNEVALUABLE, Diagnosis
from healer.diagnose.idle.matching import Matcher
from healer.diagnose.idle.mismatch import buckets
from healer.diagnose.idle.rows import job_attributes
from healer.diagnose.idle.saved import diagnose_saved
from healer.diagnose.idle.shapes import Shape, essence, slot_attributes
from healer.diagnose.idle.table import SlotTable
from healer.diagnose.idle.unmatched import needs_slot
from healer.errors import HealerError
from healer.records import JobId


@contextlib.contextmanager
def _collecting_next_time() -> Iterator[None]:
    """A survey's tables are its only garbage, and the answer need not wait for them to be found and freed."""
    gc.unfreeze()
    gc.collect()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@_collecting_next_time()
def survey(target: Target, idle_after: float, elastic: bool, memory: Memory | None) -> Survey:
    """Diagnose every job that has been idle for `idle_after` seconds. `memory` is the last survey's."""
    target = target if target.address else resolve(target)
    queue, constraint = Queue(target), stuck(idle_after)
    census = queue.census(constraint)
    if not census.found:
        return Survey(census.now, [], Memory({}))
    shapes, slots = _both_sides(target, lambda names: queue.shapes(constraint, census, idle_after, names))
    diagnosis = Diagnosis(slots, read_daemons(target, queue), census.now, elastic, memory)
    return Survey(census.now, diagnosis.groups(shapes), diagnosis.memory)


def survey_saved(
    jobs: list[classad.ClassAd], slots: list[classad.ClassAd] | None, now: int, idle_after: float, elastic: bool
) -> list[IdleGroup]:
    """The same for saved ads of idle jobs, as of `now`. Contacts no daemon."""
    return diagnose_saved(as_text(jobs), None if slots is None else as_text(slots), now, idle_after, elastic)


def explain(target: Target, job: JobId, slot: str | None, elastic: bool) -> IdleExplanation:
    """Diagnose one idle job of any age, and with a slot's name try every clause of both sides."""
    target = target if target.address else resolve(target)
    queue, constraint = Queue(target), f"JobStatus == 1 && ClusterId == {job[0]} && ProcId == {job[1]}"
    census = queue.census(constraint)._replace(idle=1)
    shapes, slots = _both_sides(target, lambda names: queue.shapes(constraint, census, 0, names))
    if not shapes:
        raise HealerError(f"job {job[0]}.{job[1]} is not idle on {target}")
    (shape,) = shapes
    diagnosis = Diagnosis(slots, read_daemons(target, queue), census.now, elastic)
    (group,) = diagnosis.groups([shape], queue.rejections(shape))
    counts, clauses = {}, []
    row = _row_of(diagnosis.matcher.table, slot) if slot else 0
    if needs_slot(shape.ad):
        with contextlib.suppress(*UNEVALUABLE):  # then the cause says so
            match = diagnosis.matcher.match(shape.ad)
            counts = buckets(match)
            clauses = every_clause(match, row) if row & match.safe else []
    return IdleExplanation(group.jobs[0], census.now, group.cause, group.detail, group.nudge_helps, counts, clauses)


def fit_elsewhere(target: Target, questions: list[tuple[JobId, str, tuple[str, ...]]]) -> set[JobId]:
    """Of (job, slot attribute, values to avoid), the jobs that a slot with another value would match when empty."""
    if not questions:
        return set()
    queue = Queue(target)
    shape_of: dict[JobId, Shape] = {}

    def read(names: set[str]) -> list[Shape]:
        shapes: dict[object, Shape] = {}
        for job, found in queue.read({job for job, _, _ in questions}, names):
            kind = essence(dict(found) | {"healeravoid": "true"}, names)  # what it avoids so far is in the question
            shape_of[job] = shapes.setdefault(kind, Shape(dict(kind)))
        return list(shapes.values())

    shapes, slots = _both_sides(target, read, {attribute.lower() for _, attribute, _ in questions})
    matcher = Matcher(slots)
    fits = dict.fromkeys(shapes, 0)
    for shape in shapes:
        with contextlib.suppress(*UNEVALUABLE):
            fits[shape] = matcher.match(shape.ad).mutual & matcher.table.emptied if needs_slot(shape.ad) else 0

    @cache
    def rows_with(name: str, values: tuple[str, ...]) -> Rows:
        exact = (matcher.table.having(name, text) for value in values for text in (value, f'"{value}"'))
        return reduce(or_, exact, matcher.table.strings_like(name, values))

    return {
        job
        for job, attribute, avoided in questions
        if job in shape_of and fits[shape_of[job]] & ~rows_with(attribute.lower(), avoided)
    }


def _both_sides(
    target: Target, read_jobs: Callable[[set[str]], list[Shape]], also: set[str] | None = None
) -> tuple[list[Shape], list[Ad]]:
    """Read of the jobs what slots can see, and of the slots what those jobs can see. Once is nearly always enough."""
    slots = Slots(target)
    read_by_slots = job_attributes(slots.ads)
    while True:
        shapes = read_jobs(read_by_slots)
        read_by_jobs = slot_attributes(shape.ad for shape in shapes)
        slots.add(read_by_jobs | (also or set()))
        further = job_attributes(slots.ads, read_by_jobs) - read_by_slots
        if not further:
            return shapes, slots.ads
        read_by_slots |= further


def _row_of(table: SlotTable, name: str) -> Rows:
    """A slot by its name, or a machine's first."""
    for row, slot in enumerate(table.slots):
        if name.lower() in (known := string(slot, "name").lower(), known.partition("@")[2]):
            return 1 << row
    raise HealerError(f"the pool has no slot {name}: see `condor_status`, and for a dynamic slot name its parent")
