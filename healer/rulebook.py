"""A loaded policy, together with the causes that its rules speak of."""

from pathlib import Path

from healer.diagnose import failures
from healer.diagnose.findings import MALFORMED, MALFORMED_ADVICE
from healer.diagnose.holds import HoldTable
from healer.diagnose.idle import causes as idle
from healer.policy import load
from healer.policy.schema import Policy, Rule
from healer.records import State


class Rulebook:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.wanted = policy.wanted
        self.holds = HoldTable(policy.causes)
        self.rules = {rule.name: rule for rule in policy.rules}
        self._candidates: dict[tuple[State, str], tuple[Rule, ...]] = {}

    @classmethod
    def read(cls, path: Path | None) -> "Rulebook":
        """Load a file or a folder, or else the shipped policy. Raises PolicyError."""
        return cls(load.load(path or load.SHIPPED, {*HoldTable().names, *idle.ADVICE, *failures.ADVICE, MALFORMED}))

    def rules_for(self, state: State, cause: str) -> tuple[Rule, ...]:
        """The rules that can match such a job, in order."""
        if (state, cause) not in self._candidates:
            self._candidates[state, cause] = tuple(
                rule for rule in self.policy.rules if state in rule.states and cause in (rule.when.cause or [cause])
            )
        return self._candidates[state, cause]

    @property
    def looks_into_idle_jobs(self) -> bool:
        """Whether a rule needs more of an idle job's ad than its diagnosis reads."""
        rules = [rule for rule in self.policy.rules if State.IDLE in rule.states]
        conditions = [rule.when for rule in rules] + [step.if_ for rule in rules for step in rule.steps if step.if_]
        return any(
            each.model_fields_set - {"state", "cause", "reason", "owner", "schedd", "dag_node"} for each in conditions
        )

    def causes(self, state: State) -> dict[str, str]:
        """Each cause of that state, with its advice for the job's owner."""
        if state is State.HELD:
            return {name: self.holds.advice(name) for name in sorted(self.holds.names)} | {MALFORMED: MALFORMED_ADVICE}
        return idle.ADVICE if state is State.IDLE else failures.ADVICE
