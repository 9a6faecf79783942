"""The `tests:` of a policy: a job, the holds that it meets, and what healer should do about each."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, GetPydanticSchema, WithJsonSchema, model_validator

from healer.condor.bindings import classad
from healer.policy import units
from healer.policy.fields import (
    Account,
    AnyOf,
    Attribute,
    Lower,
    Model,
    Name,
    Whole,
    attribute,
    each_once,
    valid_expression,
)
from healer.policy.schema import Policy, PolicyAction
from healer.policy.units import Duration
from healer.records import DISK, MEMORY, Status

_SIZED_LIKE = {"memoryusage": MEMORY, "memoryprovisioned": MEMORY, "diskusage": DISK, "diskprovisioned": DISK}
_SCALAR = {"type": ["string", "number", "boolean"]}


def _amounts(given: dict[str, str]) -> dict[str, int]:
    return {name: units.amount(name, value) for name, value in given.items()}


def _in_classad_syntax(given: dict[str, str]) -> dict[str, str]:
    return {name: _literal(name, value) for name, value in given.items()}


def _literal(name: str, value: str) -> str:
    if value.startswith("="):
        return valid_expression(value[1:].strip())
    if re.fullmatch(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?|true|false", value, re.IGNORECASE):
        return value
    if (unit := _SIZED_LIKE.get(name.lower(), attribute(name))) in (MEMORY, DISK):
        return str(units.amount(unit, value))
    return str(classad.quote(value))


def _or_an_action(schema: Any, handler: Any) -> dict[str, Any]:
    full = handler(schema)
    return {"anyOf": [handler.resolve_ref_schema(full)["properties"]["action"], full]}


_ByAttribute = Annotated[
    dict[Attribute, Annotated[str, WithJsonSchema(_SCALAR)]],
    BeforeValidator(lambda given: each_once(given) if isinstance(given, dict) else given),
]
Amounts = Annotated[_ByAttribute, AfterValidator(_amounts)]
Attributes = Annotated[_ByAttribute, AfterValidator(_in_classad_syntax)]


class Expected(Model):
    """What healer should decide. Only the keys given are compared. `expect: release` is short for the action alone."""

    action: PolicyAction = Field(description="The next action, due or not.")
    rule: Name | None = Field(None, description="The rule that applies, or `none`.")
    cause: Name | None = Field(None, description="The cause that the hold is given.")
    set: Amounts | None = Field(None, description="Every request that is raised, with its new value. `{}` for none.")
    wait: Duration | None = Field(None, description="From the hold to the action, without the jitter.")
    avoid: AnyOf[str] | None = Field(None, description="The machines or sites that the job is kept off.")
    status: Annotated[Status, Lower] | None = Field(
        None, description="How the job shows meanwhile: `waiting`, `blocked`, `needs_human` or `ignored`."
    )
    blocked_by: str | None = Field(None, description="The limit that holds the action back. Left out, none may.")
    dry_run: PolicyAction | None = Field(None, description="What the first rule with `dry_run` would have done.")

    @model_validator(mode="before")
    @classmethod
    def _from_an_action(cls, given: object) -> object:
        return {"action": given} if isinstance(given, str) else given


class Hold(Model):
    """One hold. With no `code`, `subcode` or `reason`, the job is held again as it was the last time."""

    code: Annotated[Whole, Field(ge=0, lt=2**31)] = Field(0, description="HoldReasonCode.")
    subcode: Annotated[Whole, Field(gt=-(2**31), lt=2**31)] = Field(0, description="HoldReasonSubCode.")
    reason: str = Field("", description="HoldReason, as `condor_q -hold` shows it.")
    job: Attributes = Field({}, description="Attributes that have changed by now, such as `MemoryUsage`.")
    held_for: Duration = Field(0, description="How long the job has been held when healer first looks.")
    times: int = Field(1, ge=1, le=100, description="This many such holds in a row, each with the same answer.")
    expect: Annotated[Expected, GetPydanticSchema(get_pydantic_json_schema=_or_an_action)] = Field(
        description="What healer should do about it."
    )

    @property
    def is_a_repeat(self) -> bool:
        return self.model_fields_set.isdisjoint({"code", "subcode", "reason"})


class Case(Model):
    """One job's story. What healer does about each hold is carried out before the next."""

    name: str = Field(description="What the test shows.")
    job: Attributes = Field(
        {},
        description="Attributes of the job, over those of a plain one: alice's, with 2GB of memory and 1GB of disk, "
        "last run on worker1. A value that starts with `=` is a ClassAd expression.",
    )
    dag_retry: bool | None = Field(None, description="Makes the job a DAG node that DAGMan would, or would not, retry.")
    schedd: Account = Field("ap1", description="The schedd's name.")
    largest: Amounts = Field({}, description="The most `memory` or `disk` that any slot can give.")
    holds: tuple[Hold, ...] = Field(min_length=1, description="The job's holds, in order.")


class TestedPolicy(Policy):
    """A policy file."""

    tests: tuple[Case, ...] = Field((), description="Examples for `healer check` to run.")
