"""Record each action in the journal, the log and the metrics, and follow it to its outcome."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import structlog

from healer.decide import outcomes
from healer.records import Action, Decision, JobId, Outcome, Result, State
from healer.report.journal import Entry, NoticeKey
from healer.report.memory import Memory
from healer.report.metrics import NO_RULE, Metrics
from healer.snapshot import Snapshot
from healer.text import without_secrets

log = structlog.get_logger()

MAX_DETAIL = 500
JOBS_PER_LINE = 100
FOLLOWED_FOR = 7 * 86400
NUDGE_FOLLOWED_FOR = 3600

_FOLLOWED = (Action.RELEASE, Action.RESUME, Action.RESCHEDULE)
_REFUSAL = "the schedd refused: healer must be in QUEUE_SUPER_USERS and have a user record; see `healer doctor`"


class Intent(NamedTuple):
    """A batch that has been written down and whose results are not yet known."""

    first_id: int | None  # None if the journal could not be written
    entries: list[Entry]


class Followed(NamedTuple):
    entry_id: int | None
    at: int
    rule: str
    action: str
    hold: int
    late: bool


def entry_for(decision: Decision, schedd: str, at: int, batch: str | None, result: Result | None = None) -> Entry:
    finding, raised = decision.finding, decision.move.answer.raised if decision.move else ()
    job, changes = finding.job, None
    if raised:
        before = {request.attribute: request.value for request in job.requests}
        changes = json.dumps({name: [before.get(name), value] for name, value in raised})
    # A parked DAG's hold is no new failure.
    hold = job.holds if batch or finding.state is State.HELD else 0
    what = (finding.state.value, finding.cause, without_secrets(finding.detail)[:MAX_DETAIL], decision.rule or NO_RULE)
    late = int(outcomes.is_late(decision))
    return Entry(
        at, schedd, batch, job.cluster, job.proc, hold, job.owner, *what, decision.action.value, changes, late, result
    )


class Ledger:
    def __init__(self, memory: Memory, metrics: Metrics) -> None:
        self.unsettled: list[Intent] = []
        self._memory = memory
        self._journal = memory.journal
        self._metrics = metrics
        self._followed: dict[JobId, Followed] = {}
        self._has_caught_up = False
        self._noticed: dict[State, set[NoticeKey]] = defaultdict(set)

    def catch_up(self, snapshot: Snapshot) -> None:
        """Take up the batches and the jobs that an earlier run left open."""
        if self._memory.is_new:  # a new journal uses the ids again
            self._followed = {job: each._replace(entry_id=None) for job, each in self._followed.items()}
            self.unsettled = [intent._replace(first_id=None) for intent in self.unsettled]
        if self._has_caught_up:
            return
        self._has_caught_up = True
        with self._memory.trying():
            rows = self._journal.entries(
                "at > ? AND schedd = ? AND batch IS NOT NULL AND outcome IS NULL AND coalesce(result, 'ok') = 'ok'",
                (snapshot.now - FOLLOWED_FOR, snapshot.schedd),
                "ORDER BY id",
            )
            for _, batch in groupby((row for row in rows if row[1].result is None), lambda row: row[1].batch):
                ids, entries = zip(*batch, strict=True)
                self.unsettled.append(Intent(ids[0], list(entries)))
            self._follow(row for row in rows if row[1].result and row[1].action in _FOLLOWED)

    def intend(self, entries: list[Entry]) -> Intent:
        first_id = None
        with self._memory.trying():
            first_id = self._journal.add(entries)
        return Intent(first_id, entries)

    def conclude(self, intent: Intent, results: Sequence[Result], note: str | None = None, problem: str = "") -> None:
        first, action = intent.first_id, intent.entries[0].action
        gave_up = Outcome.GAVE_UP if action == Action.REMOVE else None
        if first is not None:
            with self._memory.trying():
                self._journal.set_results(first, results, gave_up)
        by_result: dict[Result, list[Entry]] = defaultdict(list)
        for entry, result in zip(intent.entries, results, strict=True):
            by_result[result].append(entry)
        for result, entries in by_result.items():
            self._announce(entries, result, note, problem or (_REFUSAL if result is Result.DENIED else ""))
        if gave_up and (removed := by_result.get(Result.OK)):
            self._metrics.outcomes.labels(removed[0].schedd, removed[0].rule, gave_up).inc(len(removed))
        if action in _FOLLOWED:
            done = (index for index, result in enumerate(results) if result is Result.OK)
            self._follow((first and first + index, intent.entries[index]) for index in done)

    def notice(self, state: State, entries: Iterable[Entry]) -> None:
        """Report alerts and dry runs, each once. `entries` are all that apply to this state now."""
        current = {
            (each.cluster, each.proc, each.hold, each.cause, each.rule, each.action, each.result or ""): each
            for each in entries
        }
        new = current.keys() - self._noticed[state]
        self._noticed[state] = set(current)
        if not new:
            return
        with self._memory.trying():
            new = self._journal.unreported(current[next(iter(new))].schedd, new)
            if new:
                self._journal.add([entry for key, entry in current.items() if key in new])
        groups: dict[object, list[Entry]] = defaultdict(list)
        for key in sorted(new):
            groups[current[key].owner, *key[3:]].append(current[key])
        for group in groups.values():
            self._announce(group, Result(group[0].result or ""), group[0].detail, "")

    def follow_up(self, snapshot: Snapshot) -> None:
        """Learn the outcomes that this look has shown."""
        learnt = []
        for job_id, each in list(self._followed.items()):
            job = snapshot.fresh.get(job_id)
            outcome = outcomes.outcome(job, each.hold, each.late) if job else None
            if not outcome and each.action == Action.RESCHEDULE and snapshot.now - each.at > NUDGE_FOLLOWED_FOR:
                outcome = Outcome.GAVE_UP
            if outcome or snapshot.now - each.at > FOLLOWED_FOR:
                del self._followed[job_id]
                self._memory.past.nudged.discard(job_id)
                learnt += [(outcome, each)] if outcome else []
        self._record_outcomes(snapshot.schedd, learnt)

    def _follow(self, entries: Iterable[tuple[int | None, Entry]]) -> None:
        superseded, schedd = [], ""
        for entry_id, entry in entries:
            job_id, schedd = (entry.cluster, entry.proc), entry.schedd
            if earlier := self._followed.get(job_id):
                superseded.append((Outcome.HELD_AGAIN, earlier))
            self._followed[job_id] = Followed(
                entry_id, entry.at, entry.rule, entry.action, entry.hold, bool(entry.late)
            )
            if entry.action == Action.RESCHEDULE:
                self._memory.past.nudged.add(job_id)
        self._record_outcomes(schedd, superseded)

    def _record_outcomes(self, schedd: str, learnt: list[tuple[Outcome, Followed]]) -> None:
        for (rule, outcome), count in Counter((each.rule, outcome) for outcome, each in learnt).items():
            self._metrics.outcomes.labels(schedd, rule, outcome).inc(count)
        if learnt:
            with self._memory.trying():
                self._journal.set_outcomes((outcome, each.entry_id) for outcome, each in learnt if each.entry_id)

    def _announce(self, entries: list[Entry], result: Result, note: str | None, problem: str) -> None:
        first = entries[0]
        self._metrics.actions.labels(first.schedd, first.rule, first.action, result).inc(len(entries))
        is_bad = result in (Result.DENIED, Result.ERROR)
        write = log.error if is_bad else log.warning if first.action == Action.ALERT else log.info
        common = {"schedd": first.schedd, "rule": first.rule, "result": result.value, "cause": first.cause}
        common |= {name: value for name, value in (("batch", first.batch), ("reason", note), ("fix", problem)) if value}
        for start in range(0, len(entries), JOBS_PER_LINE):
            jobs = [f"{each.cluster}.{each.proc}" for each in entries[start : start + JOBS_PER_LINE]]
            write(first.action, jobs=jobs, **common)
