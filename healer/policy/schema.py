"""The policy language. This one schema validates policies and generates their reference."""

from functools import cached_property
from itertools import accumulate, pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from healer.policy import units
from healer.policy.causes import Cause, Numbers, Patterns
from healer.policy.fields import (
    Account,
    AnyOf,
    Attribute,
    Count,
    Expression,
    Lower,
    Model,
    Name,
    Positive,
    each_once,
    lower,
)
from healer.policy.remarks import Location
from healer.policy.units import Amount, Duration
from healer.records import DISK, MACHINE, MEMORY, Action, State, Wanted

PolicyAction = Annotated[
    Literal[Action.RELEASE, Action.REMOVE, Action.RESCHEDULE, Action.RESUME, Action.ALERT, Action.IGNORE], Lower
]


class Condition(Model):
    """All the keys given must hold. A list means any of its values."""

    state: AnyOf[Annotated[State, Lower]] = Field((), description="`held` (the default), `idle` or `submit-failed`.")
    cause: AnyOf[Name] = Field((), description="The name of a built-in cause, or of one under `causes`.")
    code: Numbers = Field((), description="HoldReasonCode.")
    subcode: Numbers = Field((), description="HoldReasonSubCode.")
    reason: Patterns = Field((), description="A regular expression to find in the hold reason, or else the detail.")
    owner: AnyOf[Account] = Field((), description="The job's Owner.")
    schedd: AnyOf[Account] = Field((), description="The schedd's name.")
    attempts: Count | None = Field(None, description="The job has had at least so many attempts, under any rule.")
    dag_node: bool | None = Field(None, description="DAGMan submitted the job.")
    dag_retry: bool | None = Field(None, description="healer can tell that DAGMan would run the node again.")
    loses_work: bool | None = Field(
        None, description="Removing the job would lose a live sibling in its cluster, a checkpoint or spooled files."
    )
    cures_itself: bool | None = Field(
        None, description="The job has a PeriodicRelease, or raises by itself the request that it overran."
    )
    routed: bool | None = Field(None, description="A job router manages the job.")
    expr: AnyOf[Expression] = Field((), description="A ClassAd expression that is true in the job's ad.")


class Raise(Model):
    """How a request grows."""

    factor: float = Field(2, gt=1, le=100, description="Multiplies the most that the job asked for, got or used.")
    max: Amount = Field(description="The ceiling. A bare number is MiB of memory or KiB of disk.")


class Step(Model):
    """Each new hold takes the next step."""

    action: PolicyAction = Field(description="`release`, `remove`, `reschedule`, `resume`, `alert` or `ignore`.")
    times: Positive = Field(1, description="How often the step repeats.")
    after: Duration = Field(0, description="The wait in the present state before the step.")
    backoff: float = Field(1, ge=1, le=100, description="Multiplies the wait at each repeat.")
    max_wait: Duration | None = Field(None, description="The longest that backoff makes the wait.")
    if_: Condition | None = Field(None, alias="if", description="The step is skipped unless this holds.")
    raise_: dict[Attribute, Raise] = Field(
        {}, alias="raise", description="Requests to raise before a release: `memory`, `disk` or a numeric attribute."
    )
    avoid: AnyOf[Attribute] = Field((), description="A slot attribute, such as `Machine`, whose last value to avoid.")

    @field_validator("raise_", mode="before")
    @classmethod
    def _ceilings_in_their_units(cls, raises: Any) -> Any:
        if not isinstance(raises, dict):
            return raises
        return {
            name: spec | {"max": units.Quantity(name, spec["max"])}
            if isinstance(spec, dict) and "max" in spec
            else spec
            for name, spec in each_once(raises).items()
        }

    @model_validator(mode="after")
    def _only_a_release_changes_a_job(self) -> Self:
        if (self.raise_ or self.avoid) and self.action is not Action.RELEASE:
            raise ValueError(f"`raise` and `avoid` go with `release`, not with `{self.action}`")
        return self

    def wait(self, repeat: int) -> float:
        """The wait before this step, when it has been taken `repeat` times already."""
        longest = units.MAX_SECONDS if self.max_wait is None else self.max_wait
        return min(self.after * self.backoff ** min(repeat, 100), longest)


class Rule(Model):
    """The first rule that matches a job applies to it. With no match, or past the last step, healer alerts."""

    name: Name = Field(description="Shown in reports and metrics, and kept in the stamps of jobs.")
    when: Condition = Field(default_factory=Condition.model_construct, description="The jobs that the rule is for.")
    steps: tuple[Step, ...] = Field(min_length=1, description="What to do, in order.")
    dry_run: bool = Field(False, description="Only report the rule, and apply the next one that matches.")

    @property
    def states(self) -> tuple[State, ...]:
        return self.when.state or (State.HELD,)

    @cached_property
    def ladder(self) -> tuple[tuple[Action, range], ...]:
        """Each step's action and its rungs. A rung is one repeat of one step."""
        ends = pairwise(accumulate((step.times for step in self.steps), initial=0))
        return tuple((step.action, range(*each)) for step, each in zip(self.steps, ends, strict=True))

    @property
    def conditions(self) -> dict[Location, Condition]:
        """Its `when` and every `if`, by their places in the rule."""
        ifs: dict[Location, Condition] = {("steps", n, "if"): step.if_ for n, step in enumerate(self.steps) if step.if_}
        return {("when",): self.when, **ifs}


class Limits(Model):
    """These hold for each schedd, under every rule."""

    releases_per_minute: Count = Field(600, description="Releases and resumes.")
    removals_per_hour: Count = Field(100, description="Removals.")
    attempts_per_job: Count = Field(10, description="Releases and resumes of one job, under all rules.")
    max_hold_age: Duration = Field(7 * 86400, description="Older holds are not released, nor handed to a DAG's RETRY.")
    idle_after: Duration = Field(900, description="Younger idle jobs are not diagnosed.")
    nudge_every: Duration = Field(60, description="The least time between two nudges of the negotiator.")
    batches_per_cycle: Count | None = Field(
        None, description="Each batch makes the schedd scan its queue. By default, from 500 down to 10 as it grows."
    )


class Storms(Model):
    """Many holds with one cause and one source are one incident."""

    enabled: bool = Field(True, description="Whether to look for storms.")
    min_jobs: int = Field(10, ge=2, description="How many jobs make a storm.")
    window: Duration = Field(300, description="How close together their holds must be.")
    min_owners: Positive = Field(3, description="How many owners it takes, where no rule would release the jobs.")
    patience: Duration = Field(3600, description="How long a probe may stay idle before another takes its place.")


class Policy(Model):
    """A policy file."""

    version: Annotated[Literal[1], BeforeValidator(lambda given: 1 if given in ("1", "1.0") else given)] = Field(
        description="Always 1."
    )
    extends: Annotated[Literal["default"], Lower] | None = Field(
        None, description="`default` puts the shipped rules after these. A rule of the same name replaces one."
    )
    limits: Limits = Field(default_factory=Limits.model_construct, description="Bounds on what healer does.")
    storms: Storms = Field(default_factory=Storms.model_construct, description="When holds count as an outage.")
    causes: tuple[Cause, ...] = Field((), description="A site's own causes, tried before the built-in ones.")
    rules: tuple[Rule, ...] = Field((), description="What to do about which jobs.")
    # Only `healer check` reads them, so that they cost the service nothing.
    tests: Any = Field((), description="Examples for `healer check` to run.")

    @field_validator("causes", mode="before")
    @classmethod
    def _names_in_any_case(cls, rows: Any) -> Any:
        def lowered(row: Any) -> Any:
            return row | {"name": lower(row["name"])} if isinstance(row, dict) and "name" in row else row

        return [*map(lowered, rows)] if isinstance(rows, list) else rows

    @property
    def wanted(self) -> Wanted:
        steps = [step for rule in self.rules for step in rule.steps]
        conditions = [condition for rule in self.rules for condition in rule.conditions.values()]
        return Wanted(
            exprs=tuple(sorted({text for condition in conditions for text in condition.expr})),
            requests=tuple(dict.fromkeys([MEMORY, DISK, *(name for step in steps for name in step.raise_)])),
            places=tuple(dict.fromkeys([MACHINE, *(name for step in steps for name in step.avoid)])),
        )
