"""Work out what an action writes to a job: its new stamp, and the reason for its log."""

from functools import lru_cache

from healer.policy.schema import Rule, Step
from healer.records import Action, Amounts, Answer, Finding, Job, Move, Places

MAX_AVOIDED = 3  # past that, the oldest place is forgotten


def for_step(finding: Finding, rule: Rule, step: Step, rung: int, raised: Amounts, learnt: Places) -> Move:
    job = finding.job
    before = job.progress
    avoided = before.avoided or learnt
    if step.avoid:
        avoided = latest(avoided, tuple(place for place in job.places if place[0] in step.avoid))
    formulas = formulas_of(job, raised) if raised else ()
    which = (finding.cause, rule.name, step.action, rung, rule.ladder)
    return _move(which, job.holds, job.is_answered, before.attempts, before.rungs, raised, avoided, formulas)


@lru_cache(maxsize=4096)  # jobs with equal moves then share one record
def _move(
    which: tuple[str, str, Action, int, tuple[tuple[Action, range], ...]],
    hold: int,
    finishes: bool,
    attempts: int,
    rungs: Amounts,
    raised: Amounts,
    avoided: Places,
    formulas: tuple[tuple[str, str], ...],
) -> Move:
    cause, rule, action, rung, ladder = which
    rungs = tuple(sorted((dict(rungs) | {rule: rung + 1}).items()))
    if action is Action.REMOVE:
        answer = Answer(hold, rule, action, attempts, rungs)
        return Move(answer, f"healer: {cause}, removed by rule {rule}", finishes=finishes)
    alike = [each for step_action, each in ladder if step_action is action]
    attempt = sum(len(range(each.start, min(each.stop, rung + 1))) for each in alike)
    note = f"healer: {cause}, attempt {attempt} of {sum(map(len, alike))} by rule {rule}"
    note += "".join(f", {attribute} raised to {value}" for attribute, value in raised)
    return Move(Answer(hold, rule, action, attempts + 1, rungs, raised, avoided), note, formulas, finishes)


def free_release(job: Job, rule: str, note: str, avoided: Places = (), afresh: bool = False) -> Move:
    """A release that costs no attempt. `afresh` gives the job all of its attempts back."""
    before = job.progress
    attempts, rungs = (0, ()) if afresh else (before.attempts, before.rungs)
    answer = Answer(job.holds, rule, Action.RELEASE, attempts, rungs, avoided=avoided, free=True)
    return Move(answer, f"healer: {note}", finishes=job.is_answered, stops_avoiding=bool(before.avoided))


def not_avoiding(move: Move) -> Move:
    return move._replace(answer=move.answer._replace(avoided=()), stops_avoiding=True)


def latest(earlier: Places, later: Places) -> Places:
    return (*(place for place in earlier if place not in later), *later)[-MAX_AVOIDED:]


def formulas_of(job: Job, raised: Amounts) -> tuple[tuple[str, str], ...]:
    names = dict(raised)
    return tuple((each.attribute, each.formula) for each in job.requests if each.formula and each.attribute in names)
