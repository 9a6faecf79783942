"""The policy language. This one schema validates policies and generates their reference."""

from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from healer.policy import units
from healer.policy.causes import Cause, Numbers, Patterns
from healer.policy.units import Duration
from healer.records import DISK, MACHINE, MEMORY, Action, State, Wanted

T = TypeVar("T")
AnyOf = Annotated[tuple[T, ...], BeforeValidator(units.listed)]

_ALIASES = {"memory": MEMORY, "disk": DISK, MEMORY.lower(): MEMORY, DISK.lower(): DISK, "machine": MACHINE}
_UNITS = {MEMORY: 2**20, DISK: 2**10}

_POSSIBLE = {
    State.HELD: {Action.RELEASE, Action.REMOVE},
    State.IDLE: {Action.RESCHEDULE},
    State.SUBMIT_FAILED: {Action.RESUME, Action.REMOVE},
}


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _valid_expression(text: object) -> str:
    from healer.condor.expressions import parse  # most policies have no `expr`, and need not load the bindings

    parse(str(text))
    return str(text)


def _attribute(name: str) -> str:
    return _ALIASES.get(name.lower(), name)


Lower = BeforeValidator(_lower)
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_.-]{0,62}$"), Lower]
Attribute = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,62}$"), AfterValidator(_attribute)]
Expression = Annotated[str, BeforeValidator(_valid_expression)]
Count = Annotated[int, Field(ge=0, le=10**12)]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True)


class Condition(Model):
    """All the keys given must hold. A list means any of its values."""

    state: AnyOf[Annotated[State, Lower]] = Field((), description="`held` (the default), `idle` or `submit-failed`.")
    cause: AnyOf[Name] = Field((), description="The name of a built-in cause, or of one under `causes`.")
    code: Numbers = Field((), description="HoldReasonCode.")
    subcode: Numbers = Field((), description="HoldReasonSubCode.")
    reason: Patterns = Field((), description="A regular expression to find in the hold reason, or else the detail.")
    owner: AnyOf[str] = Field((), description="The job's Owner.")
    schedd: AnyOf[str] = Field((), description="The schedd's name.")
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
    max: int = Field(gt=0, lt=2**60, description="The ceiling. A bare number is MiB of memory or KiB of disk.")


class Step(Model):
    """Each new hold takes the next step."""

    action: Annotated[
        Literal[Action.RELEASE, Action.REMOVE, Action.RESCHEDULE, Action.RESUME, Action.ALERT, Action.IGNORE], Lower
    ] = Field(description="`release`, `remove`, `reschedule`, `resume`, `alert` or `ignore`.")
    times: int = Field(1, ge=1, le=10**6, description="How often the step repeats.")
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
        def converted(name: str, spec: Any) -> Any:
            if not (isinstance(spec, dict) and isinstance(spec.get("max"), str)):
                return spec
            unit = _UNITS.get(_attribute(name))
            return spec | {"max": units.size(spec["max"], unit) if unit else int(units.seconds(spec["max"]))}

        return {name: converted(name, spec) for name, spec in raises.items()} if isinstance(raises, dict) else raises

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
    when: Condition = Field(default_factory=dict, validate_default=True, description="The jobs that the rule is for.")
    steps: tuple[Step, ...] = Field(min_length=1, description="What to do, in order.")
    dry_run: bool = Field(False, description="Only report the rule, and apply the next one that matches.")

    @property
    def states(self) -> tuple[State, ...]:
        return self.when.state or (State.HELD,)

    @model_validator(mode="after")
    def _steps_fit_the_state(self) -> Self:
        possible = {Action.ALERT, Action.IGNORE}.union(*(_POSSIBLE[state] for state in self.states))
        for step in self.steps:
            if step.action not in possible:
                raise ValueError(f"`{step.action}` does not apply to jobs that are {' or '.join(self.states)}")
        return self


class Limits(Model):
    """These hold for each schedd, under every rule."""

    releases_per_minute: Count = Field(600, description="Releases and resumes.")
    removals_per_hour: Count = Field(100, description="Removals.")
    attempts_per_job: Count = Field(10, description="Releases and resumes of one job, under all rules.")
    max_hold_age: Duration = Field(7 * 86400, description="Older holds are not released.")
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
    min_owners: int = Field(3, ge=1, description="How many owners it takes, where no rule would release the jobs.")
    patience: Duration = Field(3600, description="How long a probe may stay idle before another takes its place.")


class Policy(Model):
    """A policy file."""

    version: Literal[1] = Field(description="Always 1.")
    extends: Annotated[Literal["default"], Lower] | None = Field(
        None, description="`default` puts the shipped rules after these. A rule of the same name replaces one."
    )
    limits: Limits = Field(default_factory=Limits, description="Bounds on what healer does.")
    storms: Storms = Field(default_factory=Storms, description="When holds count as an outage.")
    causes: tuple[Cause, ...] = Field((), description="A site's own causes, tried before the built-in ones.")
    rules: tuple[Rule, ...] = Field((), description="What to do about which jobs.")

    @property
    def wanted(self) -> Wanted:
        steps = [step for rule in self.rules for step in rule.steps]
        conditions = [rule.when for rule in self.rules] + [step.if_ for step in steps if step.if_]
        return Wanted(
            exprs=tuple(sorted({text for condition in conditions for text in condition.expr})),
            requests=tuple(dict.fromkeys([MEMORY, DISK, *(name for step in steps for name in step.raise_)])),
            places=tuple(dict.fromkeys([MACHINE, *(name for step in steps for name in step.avoid)])),
        )
