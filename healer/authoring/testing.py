"""Run a policy's own tests, and say how the first wrong answer of each differs."""

from collections.abc import Iterator, Mapping

from healer.authoring.cases import Case, Expected
from healer.authoring.rehearsal import Rehearsal, Seen
from healer.policy.remarks import Location
from healer.records import Action
from healer.rulebook import Rulebook
from healer.text import span

_JITTER = 1.1


def failure(case: Case, rulebook: Rulebook) -> tuple[Location, str] | None:
    """Where in the test it fails, and how."""
    if case.holds[0].is_a_repeat:
        return ("holds", 0), "the first hold needs a `code` or a `reason`"
    rehearsal, is_removed = Rehearsal(case, rulebook), False
    holds = ((index, hold) for index, hold in enumerate(case.holds) for _ in range(hold.times))
    for number, (index, hold) in enumerate(holds, 1):
        if is_removed:
            return ("holds", index), f"hold {number} cannot happen, since the job was removed"
        seen = rehearsal.hold(hold)
        for key, expected, got in _differences(hold.expect, seen):
            finding = seen.first.finding
            why = finding.job.fault or f"cause {finding.cause}, rule {seen.first.rule or 'none'}"
            return ("holds", index, "expect", key), f"hold {number}: expected {key} {expected}, got {got} ({why})"
        is_removed = seen.first.action is Action.REMOVE and not seen.blocked_by
    return None


def _differences(expected: Expected, seen: Seen) -> Iterator[tuple[str, str, str]]:
    decision = seen.first
    answer = decision.move.answer if decision.move else None
    got = {
        "cause": decision.finding.cause,
        "rule": decision.rule or "none",
        "action": decision.action,
        "blocked_by": seen.blocked_by,
        "set": dict(answer.raised) if answer else {},
        "avoid": tuple(value for _, value in answer.avoided) if answer else (),
        "status": decision.status,
        "dry_run": decision.trials[0].action if decision.trials else None,
    }
    for key, value in got.items():
        wanted = getattr(expected, key)
        # A blocked release must not pass for a release.
        if (wanted is not None or key == "blocked_by") and _shown(wanted).lower() != _shown(value).lower():
            yield key, _shown(wanted), _shown(value)
    wait = decision.due_at - decision.finding.job.since if decision.due_at else 0
    if expected.wait is not None and not int(expected.wait) <= wait <= expected.wait * _JITTER:
        yield "wait", span(expected.wait), f"{span(wait)} with jitter"


def _shown(value: object) -> str:
    if isinstance(value, Mapping):
        value = tuple(f"{name} = {amount}" for name, amount in value.items())
    return str((", ".join(sorted(value, key=str.lower)) if isinstance(value, tuple) else value) or "nothing")
