"""What healer remembers of one schedd. It lives in memory, so healing outlasts a journal that fails."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote

from healer.decide import guard
from healer.decide.lineage import Lesson
from healer.decide.outcomes import Trial
from healer.decide.plan import Past
from healer.decide.storm import Storm
from healer.decide.weather import Weather
from healer.policy.schema import Limits
from healer.records import Action
from healer.report.database import JournalError
from healer.report.journal import Journal
from healer.report.summary import Summary
from healer.snapshot import Factory, Snapshot

QUIET_AFTER_LOSS = 3600  # seconds without removals: the count of the last hour's went with the journal
NUDGES_KEPT_FOR = 7 * 86400


class Memory:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.past = Past()
        self.trouble: str | None = None  # why the journal could not be used, in this cycle
        self.lost_until = 0
        self.is_new = False  # the journal was created in this cycle
        self._schedd = ""
        self._spending: list[tuple[int, str, str, int]] = []  # time, action, rule, count
        self._saved: dict[str, object] = {}
        self._is_loaded = self._has_opened = self._failed_last_cycle = False

    @contextmanager
    def trying(self) -> Iterator[None]:
        """Use the journal, and carry on without it if that fails."""
        try:
            yield
        except JournalError as error:
            self.trouble, self.past.may_remove = str(error), False

    def begin(self, schedd: str, now: int) -> None:
        """Begin a cycle. The first time, read what earlier runs left."""
        self._failed_last_cycle, self.trouble = self.trouble is not None, None
        if self._is_loaded:
            return
        with self.trying():
            journal, past = self.journal, self.past
            spending = journal.batches(schedd, now - 3600, set(guard.RATES) - {Action.RESCHEDULE})
            spending += journal.batches(schedd, now - NUDGES_KEPT_FOR, [Action.RESCHEDULE])
            storms = [_storm(**fields) for fields in journal.document(schedd, "storms") or ()]
            lessons = _tuples(journal.document(schedd, "lessons") or [])
            factories = _tuples(journal.document(schedd, "factories") or [])
            self._spending += spending
            past.weather = Weather(storms) if storms else past.weather
            past.lessons |= {key: Lesson(*lesson) for key, lesson in lessons}
            past.factories |= {factory[0]: (Factory(*factory), since) for factory, since in factories}
            self._is_loaded = True

    def refresh(self, snapshot: Snapshot) -> None:
        """Take in what the administrator has ordered, and tell whether the journal can be relied on."""
        self._schedd, self.is_new, past = snapshot.schedd, False, self.past
        with self.trying():
            self._check_for_loss(snapshot)
            past.pauses = self.journal.pauses()
            past.retries = self.journal.retries(snapshot.schedd)
            if done := {
                job: hold
                for job, hold in past.retries.items()
                if (job not in snapshot.held or snapshot.held[job].holds > hold) and not self.journal.read_only
            }:
                self.journal.drop_retries(snapshot.schedd, done)
        is_failing = not self.journal.read_only and (self.trouble or self._failed_last_cycle)
        past.may_remove = not is_failing and snapshot.now >= self.lost_until
        for key in [key for key in past.lessons if key[0] not in snapshot.dagmans]:
            del past.lessons[key]

    def spend(self, at: int, action: str, rule: str, count: int) -> None:
        self._spending.append((at, action, rule, count))

    def tally(self, now: int, limits: Limits) -> None:
        windows = guard.windows(limits)
        kept = {Action.RESCHEDULE: NUDGES_KEPT_FOR, Action.REMOVE: 3600}
        self._spending = [each for each in self._spending if now - each[0] < kept.get(Action(each[1]), 60)]
        spent: Counter[str] = Counter()
        nudges = defaultdict(list)
        for at, action, rule, count in self._spending:
            if (rate := guard.RATES.get(Action(action))) and now - at < windows[rate]:
                spent[rate] += count
            if action == Action.RESCHEDULE:
                nudges[rule].append(at)
        self.past.spent, self.past.nudges = spent, nudges

    def save(self, summary: Summary, and_past: bool) -> None:
        documents = {
            "storms": [dataclasses.asdict(storm) for storm in self.past.weather.storms],
            "lessons": list(self.past.lessons.items()),
            "factories": list(self.past.factories.values()),
        }
        changed = {
            name: body
            for name, body in documents.items()
            if and_past and self._is_loaded and self._saved.get(name) != body
        }
        with self.trying():
            self.journal.save(self._schedd, {**changed, "summary": summary})
            self._saved |= changed

    def _check_for_loss(self, snapshot: Snapshot) -> None:
        """A journal that does not know this schedd has been lost, if anything shows that healer was here before."""
        lost_until = self.journal.document(snapshot.schedd, "lost_until")
        if lost_until is None and not self.journal.read_only:
            marker = self.journal.path.with_name(f"{quote(snapshot.schedd, safe='@')}.seen")
            was_here = self._has_opened or marker.exists() or any(job.stamp for job in snapshot.fresh.values())
            lost_until = snapshot.now + QUIET_AFTER_LOSS if was_here else 0
            self.journal.save(snapshot.schedd, {"lost_until": lost_until})
            with suppress(OSError):
                marker.touch()
            if self._has_opened and not self.journal.pauses():
                self.journal.add_pauses(self.past.pauses)
            self._saved, self.is_new = {}, True
        self._has_opened = True
        self.lost_until = lost_until or 0


def _storm(out: list[Any], **fields: Any) -> Storm:
    return Storm(**fields, out=[(job, Trial(*trial), at) for job, trial, at in _tuples(out)])


def _tuples(value: Any) -> Any:
    """JSON gives back lists for tuples."""
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
