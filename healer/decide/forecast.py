"""The steps that remain for a job, found by letting it fail again and again before the real planner."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from healer.decide import guard
from healer.decide.plan import Past, Planner
from healer.decide.weather import STORM, Weather
from healer.records import Action, Decision, Finding, Stamp, State, Status

MOST_STEPS = 15


class Coming(NamedTuple):
    decision: Decision
    at: int | None  # None if that depends on when the job fails again
    wait: int  # after it has failed again


class KnownWeather(Weather):
    """A few jobs cannot show a storm beginning or ending, so this keeps to the storms that it was given."""

    def apply(self, decisions: list[Decision], *_: object, **__: object) -> None:
        for index, each in enumerate(decisions):
            is_spared = each.status is Status.IGNORED or each.rule == guard.RETRY_RULE
            if (each.finding.cause, each.finding.source) in self.active and not is_spared:
                decisions[index] = guard.blocked(each, STORM)


def forecast(planner: Planner, decision: Decision) -> Iterator[Coming]:
    """`decision` is the planner's next for the job. Later steps assume no pause, storm or crowd."""
    past = Past(KnownWeather([]), planner.past.lessons, dict(planner.past.nudges))
    now, has_failed_again = planner.snapshot.now, False
    if decision.finding.state is State.IDLE:  # the service leaves a younger one alone
        now = max(now, decision.finding.job.since + int(planner.rulebook.policy.limits.idle_after))
    last = None
    for _ in range(MOST_STEPS):
        finding, now = decision.finding, max(now, decision.due_at or 0)
        if decision.move or decision.action is not last:
            yield Coming(decision, None if has_failed_again else now, now - finding.job.since)
        last = decision.action
        if decision.action is Action.REMOVE or (decision.blocked_by and decision.status is Status.NEEDS_HUMAN):
            return
        if decision.action is Action.RESCHEDULE and decision.rule:
            past.nudges = {**past.nudges, decision.rule: [*past.nudges.get(decision.rule, ()), now]}
            now += int(planner.rulebook.policy.limits.nudge_every)
        elif decision.move:
            finding, has_failed_again = _failed_again(decision, now), True
        elif decision.due_at is None:
            if (later := _next_wait_ends(planner, decision, now)) is None:
                return
            now = later
        then = replace(planner, snapshot=replace(planner.snapshot, now=now), past=past)
        decision = then.plan(finding.state, [finding])[0]


def _failed_again(decision: Decision, now: int) -> Finding:
    assert decision.move
    job, answer = decision.finding.job, decision.move.answer
    raised = dict(answer.raised)
    requests = tuple(each._replace(value=raised.get(each.attribute, each.value)) for each in job.requests)
    job = job._replace(holds=job.holds + 1, since=now, stamp=Stamp(answer, "", now), requests=requests)
    return decision.finding._replace(job=job)


def _next_wait_ends(planner: Planner, decision: Decision, now: int) -> int | None:
    """An `alert` or `ignore` that is showing does not say when the next takes over, so try each step's wait."""
    rule = planner.rulebook.rules.get(decision.rule or "")
    ends = (decision.finding.job.since + int(1.1 * step.after) for step in (rule.steps if rule else ()))  # with jitter
    return min((end for end in ends if end > now), default=None)
