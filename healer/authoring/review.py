"""Everything that `healer check` finds out about a policy."""

from pathlib import Path
from typing import NamedTuple

from healer.authoring import lint, testing
from healer.authoring.cases import TestedPolicy
from healer.policy import load
from healer.policy.mistakes import validate
from healer.policy.remarks import Remark
from healer.policy.schema import Policy
from healer.records import State
from healer.rulebook import Rulebook


class Review(NamedTuple):
    rules: int = 0
    tests: int = 0
    warnings: tuple[Remark, ...] = ()
    failures: tuple[Remark, ...] = ()  # of tests


def review(path: Path) -> Review:
    """Raises PolicyError if the policy or one of its tests is not valid."""
    parts = load.parts_of(path)
    bare = Rulebook(Policy.model_construct(version=1))
    rulebook = Rulebook(load.combine(parts, {cause for state in State for cause in bare.causes(state)}))
    cases = [
        (source, index, case)
        for source, policy in parts
        for index, case in enumerate(validate(TestedPolicy, source).tests if policy.tests != () else ())
    ]
    failures = []
    for source, index, case in cases:
        if failure := testing.failure(case, rulebook):
            failures.append(source.remark(("tests", index, *failure[0]), f"test {case.name!r}: {failure[1]}"))
    return Review(len(rulebook.rules), len(cases), tuple(lint.warnings(parts, rulebook)), tuple(failures))
