"""Warnings about a condition that no job can meet, or that every job meets."""

from collections import defaultdict
from collections.abc import Iterator

from healer.diagnose.findings import MALFORMED
from healer.policy.causes import Cause, builtin_causes
from healer.policy.patterns import searcher
from healer.policy.remarks import Location
from healer.policy.schema import Condition, Rule
from healer.records import DELIBERATE_HOLD_CODES, State
from healer.rulebook import Rulebook

Warnings = Iterator[tuple[Location, str]]

DELIBERATE = "is a deliberate hold, which no policy sees"


class ConditionLint:
    def __init__(self, rulebook: Rulebook) -> None:
        self._most_attempts = rulebook.policy.limits.attempts_per_job
        self._causes = {state: rulebook.causes(state) for state in State}
        self._rows: dict[str, list[Cause]] = defaultdict(list)
        for row in (*rulebook.policy.causes, *builtin_causes()):
            self._rows[row.name].append(row)

    def warnings(self, condition: Condition, rule: Rule) -> Warnings:
        if not condition.model_fields_set:
            yield (), "an empty condition holds for every job; leave it out if you mean that"
        yield from self._of_causes(condition, rule)
        yield from self._of_codes(condition, rule)
        for index, pattern in enumerate(condition.reason):
            if searcher(pattern)("") and searcher(pattern)("\1"):
                yield ("reason", index), f"{pattern!r} is found in every reason"
        if condition.dag_retry and condition.dag_node is False:
            yield ("dag_retry",), "can never match: only a DAG node has `dag_retry`"
        if (condition.attempts or 0) > self._most_attempts:
            yield ("attempts",), f"can never match: attempts_per_job stops a job at {self._most_attempts}"

    def _of_causes(self, condition: Condition, rule: Rule) -> Warnings:
        for index, cause in enumerate(condition.cause):
            states, rows = [state for state in State if cause in self._causes[state]], self._rows[cause]
            if not set(states) & set(rule.states):
                yield ("cause", index), f"can never match: `{cause}` needs `state: {states[0]}` in `when`"
            elif rows and all(row.code and set(row.code) <= set(DELIBERATE_HOLD_CODES) for row in rows):
                yield ("cause", index), f"can never match: `{cause}` {DELIBERATE}"
            elif cause == MALFORMED:
                yield ("cause", index), f"can never match: a `{cause}` job is always alerted"

    def _of_codes(self, condition: Condition, rule: Rule) -> Warnings:
        causes = condition.cause or rule.when.cause
        known = all(self._rows[cause] for cause in causes)  # `unknown` has no row, and may have any code
        rows = [row for cause in causes for row in self._rows[cause]] if known else []
        for key in ("code", "subcode"):
            for index, value in enumerate(getattr(condition, key)):
                if value and rule.states == (State.IDLE,):
                    yield (key, index), f"can never match: an idle job has no hold {key}"
                elif key == "code" and value in DELIBERATE_HOLD_CODES:
                    yield (key, index), f"can never match: code {value} {DELIBERATE}"
                elif rows and not any(_allows(row, key, value) for row in rows):
                    yield (key, index), f"can never match: no `{'` or `'.join(causes)}` hold has {key} {value}"


def _allows(row: Cause, key: str, value: int) -> bool:
    # The table reads a transfer's direction from its wording, and has one row for all the codes from 1000.
    alike = {value} if key == "subcode" else {12, 13} if value in (12, 13) else {value, min(value, 1000)}
    return not getattr(row, key) or not alike.isdisjoint(getattr(row, key))
