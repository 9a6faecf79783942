"""From findings to guarded decisions. The service, `plan`, `explain` and policy tests all come through here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from healer.decide import moves
from healer.decide.conditions import RemovalUnknownError
from healer.decide.guard import RETRY_RULE, Guard
from healer.decide.lineage import Lesson, Lineage, NodeKey
from healer.decide.pauses import Pause
from healer.decide.rules import Context, Decider
from healer.decide.weather import Weather
from healer.records import Action, Decision, Finding, Job, JobId, Places, Removal, State, Status
from healer.rulebook import Rulebook
from healer.snapshot import Factory, Snapshot


class Lookups(Protocol):
    """Facts that cost a query or a file, and so are asked for only when a decision turns on them."""

    def largest(self) -> Mapping[str, int] | None:
        """By request, the most that any slot can give. None if the collector cannot be reached."""

    def removals(self, jobs: list[Job], snapshot: Snapshot) -> list[Removal]: ...

    def fit_elsewhere(self, jobs: Mapping[JobId, Places]) -> set[JobId]:
        """The jobs that some slot could run, away from their places."""


@dataclass
class Past:
    """What healer remembers of a schedd."""

    weather: Weather = field(default_factory=lambda: Weather([]))
    lessons: dict[NodeKey, Lesson] = field(default_factory=dict)
    nudges: Mapping[str, Sequence[int]] = field(default_factory=dict)
    spent: Mapping[str, int] = field(default_factory=dict)
    pauses: Sequence[Pause] = ()
    retries: Mapping[JobId, int] = field(default_factory=dict)  # asked for by `healer retry`, with the hold it saw
    factories: dict[int, tuple[Factory, int]] = field(default_factory=dict)  # failed ones, and since when
    nudged: set[JobId] = field(default_factory=set)  # jobs that will show whether a nudge helped
    may_remove: bool = True


@dataclass
class Planner:
    rulebook: Rulebook
    snapshot: Snapshot
    past: Past
    lookups: Lookups
    clock: float = 0

    def plan(self, state: State, findings: list[Finding]) -> list[Decision]:
        """Decide about all the findings of one state. Held ones bring the retries of DAG nodes with them."""
        rulebook, snapshot, past = self.rulebook, self.snapshot, self.past
        lineage = Lineage(past.lessons, snapshot)
        largest = self.lookups.largest() if self._may_raise(state, findings) else {}
        context = Context(snapshot.schedd, snapshot.now, largest or {}, past.nudges, lineage)
        decider = Decider(rulebook, context)
        decisions = self._decide(decider, findings)
        guard = Guard(
            rulebook.policy.limits,
            snapshot.schedd,
            snapshot.now,
            snapshot.queued,
            past.spent,
            snapshot.max_releases,
            past.pauses,
            self.clock,
            past.weather.spans,
            slots_known=largest is not None,
            may_remove=past.may_remove,
        )
        if state is State.HELD:
            decisions = [self._retried(decision) for decision in decisions] if past.retries else decisions
            past.weather.apply(decisions, snapshot, rulebook.policy.storms, decider.pace_of, guard)
            decisions += lineage.inheritances(rulebook, context.largest)
        guard.apply(decisions)
        self._avoid_only_where_others_fit(decisions)
        return decisions

    def _may_raise(self, state: State, findings: list[Finding]) -> bool:
        causes = {finding.cause for finding in findings if not finding.job.is_deliberate}
        rules = (rule for cause in causes for rule in self.rulebook.rules_for(state, cause))
        learnt = state is State.HELD and any(lesson.raised for lesson in self.past.lessons.values())
        return learnt or any(step.raise_ for rule in rules for step in rule.steps)

    def _decide(self, decider: Decider, findings: list[Finding]) -> list[Decision]:
        decisions, unsure = [], []
        for finding in findings:
            try:
                decisions.append(decider.decide(finding))
            except RemovalUnknownError:
                unsure.append(finding)
        removals = self.lookups.removals([finding.job for finding in unsure], self.snapshot) if unsure else []
        pairs = zip(unsure, removals, strict=True)
        return decisions + [decider.decide(finding._replace(removal=removal)) for finding, removal in pairs]

    def _retried(self, decision: Decision) -> Decision:
        finding, job = decision.finding, decision.finding.job
        if self.past.retries.get(job.id) != job.holds or not can_retry(decision):
            return decision
        move = moves.free_release(job, RETRY_RULE, "retried by the administrator, with fresh attempts", afresh=True)
        return Decision(finding, RETRY_RULE, Action.RELEASE, Status.WAITING, job.since, move)

    def _avoid_only_where_others_fit(self, decisions: list[Decision]) -> None:
        avoiding = {
            index: decision.move
            for index, decision in enumerate(decisions)
            if decision.move and decision.move.answer.avoided and decision.is_due(self.snapshot.now)
        }
        places = {decisions[index].finding.job.id: move.answer.avoided for index, move in avoiding.items()}
        fitting = self.lookups.fit_elsewhere(places) if places else set()
        for index, move in avoiding.items():
            if decisions[index].finding.job.id not in fitting:
                decisions[index] = decisions[index]._replace(move=moves.not_avoiding(move))


def can_retry(decision: Decision) -> bool:
    """`healer retry` overrides the steps, but not a rule or an owner that says to leave a job alone."""
    return decision.status is not Status.IGNORED and Action.RELEASE in decision.finding.possible
