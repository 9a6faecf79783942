"""Step 4, guard: the limits that hold under every rule."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from healer.decide.pauses import Pause
from healer.policy.schema import Limits
from healer.records import Action, Decision, Move, Status

Span = tuple[float, float]

# By action, the limit that it counts against.
RATES = {
    Action.RELEASE: "releases_per_minute",
    Action.RESUME: "releases_per_minute",
    Action.REMOVE: "removals_per_hour",
    Action.RESCHEDULE: "nudge_every",
}
BATCHES = "batches_per_cycle"
PACE_LIMITS = frozenset({*RATES.values(), BATCHES})
RETRY_RULE = "retry"

_FOR_GOOD = frozenset({"attempts_per_job", "max_hold_age", "SYSTEM_MAX_RELEASES"})


def windows(limits: Limits) -> dict[str, float]:
    """For each rate, the seconds over which it is counted."""
    return {"releases_per_minute": 60, "removals_per_hour": 3600, "nudge_every": limits.nudge_every}


@dataclass
class Guard:
    limits: Limits
    schedd: str
    now: int
    queued: int = 0
    spent: Mapping[str, int] = field(default_factory=dict)  # by rate, within its window
    max_releases: int | None = None  # the site's SYSTEM_MAX_RELEASES
    pauses: Sequence[Pause] = ()  # past ones too
    clock: float = 0  # healer's own, which pauses go by
    storm_spans: Callable[[Decision], Iterable[Span]] = lambda _: ()
    slots_known: bool = True
    may_remove: bool = True

    def barrier(self, decision: Decision) -> str | None:
        """What forbids this action, whatever else is done in the cycle."""
        if decision.move is None:
            return None
        answer, finding = decision.move.answer, decision.finding
        if answer.action in (Action.RELEASE, Action.RESUME):
            if not answer.free and answer.attempts > self.limits.attempts_per_job:
                return "attempts_per_job"
            if reason := self.bars_any_release(decision):
                return reason
        elif answer.action is Action.REMOVE and self._wakes_forgotten_dag(decision):
            return "max_hold_age"
        if self.pauses and is_paused(decision, self.schedd, self.pauses, self.clock):
            return "pause"
        if answer.action is Action.REMOVE and not self.may_remove:
            return "journal"
        return "collector" if answer.raised and not self.slots_known else finding.hindrance

    def bars_any_release(self, decision: Decision) -> str | None:
        """What forbids, for good, even a release that costs no attempt."""
        job = decision.finding.job
        if self.max_releases is not None and job.holds > self.max_releases:
            return "SYSTEM_MAX_RELEASES"
        if self.now - job.since > self.limits.max_hold_age and self._is_too_old(decision, job.since):
            return "max_hold_age"
        return None

    def apply(self, decisions: list[Decision]) -> None:
        """Mark, in place, the decisions that something holds back."""
        due = []
        for index, decision in enumerate(decisions):
            if reason := self.barrier(decision):
                decisions[index] = blocked(decision, reason)
            elif decision.is_due(self.now):
                due.append(index)

        allowed = {"releases_per_minute": self.limits.releases_per_minute, "nudge_every": 1}
        allowed["removals_per_hour"] = self.limits.removals_per_hour
        left = {rate: count - self.spent.get(rate, 0) for rate, count in allowed.items()}
        batches: set[Move | None] = set()
        most_batches = self._most_batches()
        for index in in_turns(due, decisions):
            decision = decisions[index]
            rate = RATES.get(decision.action)
            if rate and left[rate] <= 0:
                decisions[index] = blocked(decision, rate)
            elif decision.action is not Action.RESCHEDULE:  # one nudge serves all jobs, and scans nothing
                if len(batches) >= most_batches and decision.move not in batches:
                    decisions[index] = blocked(decision, BATCHES)
                    continue
                batches.add(decision.move)
                if rate:
                    left[rate] -= 1

    def _most_batches(self) -> int:
        """By default, as many as keep the schedd scanning for about ten seconds."""
        if self.limits.batches_per_cycle is not None:
            return self.limits.batches_per_cycle
        return min(max(5_000_000 // (self.queued + 1), 10), 500)

    def _wakes_forgotten_dag(self, decision: Decision) -> bool:
        """DAGMan runs a removed node again, as a release would. The step's own wait is not counted."""
        removal = decision.finding.removal
        return removal is not None and removal.dag_retry and self._is_too_old(decision, decision.due_at or self.now)

    def _is_too_old(self, decision: Decision, since: int) -> bool:
        """Time in a storm or a pause does not count. Nor does any for a job that the administrator retries."""
        skew = self.now - self.clock
        pauses = (pause for pause in self.pauses if pause.covers(decision, self.schedd))
        excused = [(pause.began + skew, (pause.ends or self.clock) + skew) for pause in pauses]
        counted, reached = 0.0, float(since)
        for start, end in sorted([*excused, *self.storm_spans(decision), (self.now, self.now)]):
            counted += max(min(start, self.now) - reached, 0)
            reached = max(reached, end)
        return counted > self.limits.max_hold_age and decision.rule != RETRY_RULE


def is_paused(decision: Decision, schedd: str, pauses: Iterable[Pause], clock: float) -> bool:
    return any(pause.is_active(clock) and pause.covers(decision, schedd) for pause in pauses)


def blocked(decision: Decision, reason: str) -> Decision:
    for_good = reason in _FOR_GOOD or decision.status is Status.NEEDS_HUMAN
    return decision._replace(status=Status.NEEDS_HUMAN if for_good else Status.BLOCKED, blocked_by=reason)


def in_turns(indexes: Iterable[int], decisions: Sequence[Decision]) -> Iterator[int]:
    """Order these decisions so that owners take turns, each with the job that has waited longest."""
    by_owner: dict[str, list[int]] = defaultdict(list)
    for index in sorted(indexes, key=lambda index: decisions[index].finding.job.since):
        by_owner[decisions[index].finding.job.owner].append(index)
    return (index for index in chain.from_iterable(zip_longest(*by_owner.values())) if index is not None)
