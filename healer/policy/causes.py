"""One row of the table that names why a job is held, and the table that healer ships."""

from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo, model_validator
from ruamel.yaml import YAML

from healer.policy.fields import NAME, AnyOf, Lower, Whole
from healer.policy.patterns import searcher

UNKNOWN = "unknown"
SourceKind = Literal["url", "host", "filesystem"]

_BUILT_IN = object()


def _compiles(pattern: str, info: ValidationInfo) -> str:
    # Compiling the shipped patterns would slow every start, so their tests do it.
    if info.context is not _BUILT_IN:
        searcher(pattern)
    return pattern


Numbers = AnyOf[Whole]
Patterns = AnyOf[Annotated[str, Field(min_length=1), AfterValidator(_compiles)]]


class Cause(BaseModel):
    """A name for the holds that meet all the conditions given. A list means any of its values."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(
        pattern=NAME, description="What rules, reports and metrics call this cause. Several rows may share a name."
    )
    code: Numbers = Field(default=(), description="HoldReasonCode. A missing one counts as 0.")
    subcode: Numbers = Field(default=(), description="HoldReasonSubCode. A missing one counts as 0.")
    reason: Patterns = Field(default=(), description="A regular expression to find in HoldReason, in any letter case.")
    also: Patterns = Field(default=(), description="A second regular expression that must be found too.")
    unless: Patterns = Field(default=(), description="A regular expression that must not be found.")
    advice: str = Field(default="", description="One sentence that tells the job's owner what to do.")
    source: Annotated[SourceKind, Lower] | None = Field(
        default=None,
        description="What these holds share in an outage: the URL's server, the execute host or the file system.",
    )

    @model_validator(mode="after")
    def _has_condition(self) -> Self:
        if not (self.code or self.subcode or self.reason):
            raise ValueError("a cause needs a code, a subcode or a reason, or it would match every hold")
        return self


@cache
def builtin_causes() -> tuple[Cause, ...]:
    """Return the rows of the shipped table, in the order that they are tried."""
    table = YAML(typ="safe").load(files("healer_policies").joinpath("causes.yaml").read_text(encoding="utf-8"))
    return tuple(_builtin(row, table["advice"][row["name"]]) for row in table["causes"])


def _builtin(row: dict[str, Any], advice: str) -> Cause:
    return Cause.model_validate(
        {key: _flat(value) for key, value in row.items()} | {"advice": advice}, context=_BUILT_IN
    )


def _flat(value: object) -> object:
    """Undo the nesting that comes of naming a shared list inside another list."""
    if not isinstance(value, list):
        return value
    return [item for part in value for item in (part if isinstance(part, list) else [part])]
