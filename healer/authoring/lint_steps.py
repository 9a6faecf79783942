"""Warnings about steps that can never happen, or that do not do what they seem to."""

import difflib
from itertools import pairwise

from healer.authoring.lint_conditions import Warnings
from healer.policy.schema import Limits, Rule, Step
from healer.records import DISK, MEMORY, Action, State
from healer.text import span

_RELEASES = (Action.RELEASE, Action.RESUME)
_PASSIVE = (Action.ALERT, Action.IGNORE)

# By request: its unit, and a ceiling that an ordinary job is past already.
_LOW = {MEMORY: ("MiB", 512), DISK: ("KiB", 100 * 1024)}


def warnings(rule: Rule, limits: Limits) -> Warnings:
    releases = 0
    for index, step in enumerate(rule.steps):
        for location, message in (*_of_waits(step, limits), *_of_raises(step)):
            yield ("steps", index, *location), message
        if step.action in _RELEASES and not step.if_:
            before, releases = releases, releases + step.times
            if before <= limits.attempts_per_job < releases:
                limit = f"attempts_per_job stops a job at {limits.attempts_per_job}"
                yield ("steps", index, "times"), f"{releases} attempts, but {limit}, and no later step is reached"
    for index, (step, following) in enumerate(pairwise(rule.steps) if rule.states == (State.HELD,) else (), 1):
        if step.action is Action.REMOVE and not step.if_ and following.action not in _PASSIVE:
            yield ("steps", index), "can never happen, but to a DAGMan job: the step before removes all others"
        is_unconditional = not (following.if_ or following.raise_)
        if step.action in _PASSIVE and is_unconditional and following.after <= step.after:
            fix = "give that a longer `after`, or put this in a rule of its own"
            yield ("steps", index - 1), f"`{step.action}` does not stop `{following.action}` from following: {fix}"


def _of_waits(step: Step, limits: Limits) -> Warnings:
    longest = step.wait(step.times - 1)
    if step.action in _RELEASES and longest >= limits.max_hold_age:
        limit = f"max_hold_age ({span(limits.max_hold_age)})"
        yield ("after",), f"can never happen: after a wait of {span(longest)} the hold is past {limit}"
    if step.backoff > 1 and not step.after:
        yield ("backoff",), "`backoff` has no wait to multiply; add `after`"
    if step.max_wait is not None and step.max_wait < step.after:
        yield ("max_wait",), f"`max_wait` cuts even the first wait from {span(step.after)} to {span(step.max_wait)}"


def _of_raises(step: Step) -> Warnings:
    for name, spec in step.raise_.items():
        if name in _LOW:
            unit, low = _LOW[name]
            if spec.max <= low:
                yield ("raise",), f"a ceiling of {spec.max} {unit} is below most requests, so the step is skipped"
        elif meant := difflib.get_close_matches(name, ["memory", "disk", MEMORY, DISK], n=1, cutoff=0.75):
            yield ("raise",), f"a job without the attribute {name!r} skips this step; did you mean {meant[0]!r}?"
