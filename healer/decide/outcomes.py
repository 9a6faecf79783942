"""Tell from a job's later ad whether an action helped."""

from typing import NamedTuple

from healer.records import COMPLETED, HELD, REMOVED, Action, Decision, Job, Outcome


class Trial(NamedTuple):
    """A job that has been given another go."""

    hold: int  # its NumHolds then
    late: bool  # it had failed after its program started, so only finishing shows that it is past the failure


def trial_of(decision: Decision) -> Trial:
    return Trial(decision.finding.job.holds, is_late(decision))


def is_late(decision: Decision) -> bool:
    raises = decision.move is not None and bool(decision.move.answer.raised)
    return decision.finding.job.executed or raises or decision.action is Action.RESUME


def outcome(job: Job, hold: int, late: bool) -> Outcome | None:
    """None while it is too soon to say."""
    if job.executed and not late:
        return Outcome.RECOVERED
    if job.holds > hold:
        return Outcome.GAVE_UP if job.status == HELD and job.is_deliberate else Outcome.HELD_AGAIN
    return {COMPLETED: Outcome.RECOVERED, REMOVED: Outcome.GAVE_UP}.get(job.status)
