"""The kinds of value that a policy holds, other than those with units."""

import re
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, GetPydanticSchema

from healer.records import DISK, MACHINE, MEMORY

T = TypeVar("T")

NAME = r"^[a-z0-9][a-z0-9_.-]{0,62}$"
MAX_EXPRESSION = 4000  # characters. The ClassAd parser recurses, and a far longer one could overflow its stack.

_ALIASES = {"memory": MEMORY, "disk": DISK, "machine": MACHINE, "requestmemory": MEMORY, "requestdisk": DISK}
_ALIASES |= {"request_memory": MEMORY, "request_disk": DISK}


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def attribute(name: str) -> str:
    """The attribute that a word such as `memory` stands for."""
    return _ALIASES.get(name.lower(), name)


def each_once(by_attribute: dict[str, T]) -> dict[str, T]:
    if len({attribute(name).lower() for name in by_attribute}) < len(by_attribute):
        raise ValueError("one attribute is given twice, in different spellings")
    return by_attribute


def _listed(value: object) -> object:
    if not isinstance(value, list | tuple):
        return (value,)
    if not value:
        raise ValueError("an empty list matches nothing: give a value, or leave the key out")
    return value


def _one_or_list(schema: Any, handler: Any) -> dict[str, Any]:
    one = handler(schema)["items"]
    return {"anyOf": [one, {"type": "array", "items": one, "minItems": 1}]}


def lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _plainly_whole(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"{value} is not a whole number")
    if isinstance(value, str) and re.fullmatch(r"\d+\.000", value):
        raise ValueError(f"{value!r} could mean {value[:-4]} or {value[:-4]}000; write one of those")
    return value


def _one_account(name: str) -> str:
    # Such a name would match nobody, and a rule that was meant to protect somebody would not.
    if not re.fullmatch(r"[^\s,;|*]+", name.strip()):
        raise ValueError(f"{name[:60]!r} is not one name; write a list as [alice, bob], and a pattern under `expr`")
    return name.strip()


def valid_expression(text: str) -> str:
    from healer.condor.expressions import parse  # most policies have no `expr`, and need not load the bindings

    if len(text) > MAX_EXPRESSION:
        raise ValueError(f"longer than the limit of {MAX_EXPRESSION} characters")
    try:
        parse(text)
    except ValueError:
        hint = "; to compare, write ==" if re.search(r"[^=!<>?]=[^=?!]", text) else ""
        raise ValueError(f"{text[:60]!r} is not a valid ClassAd expression{hint}") from None
    return text


Lower = BeforeValidator(lower)
AnyOf = Annotated[tuple[T, ...], BeforeValidator(_listed), GetPydanticSchema(get_pydantic_json_schema=_one_or_list)]
Whole = Annotated[int, BeforeValidator(_plainly_whole)]
Count = Annotated[int, Field(ge=0, le=10**12), BeforeValidator(_plainly_whole)]
Positive = Annotated[int, Field(ge=1, le=10**6), BeforeValidator(_plainly_whole)]
Name = Annotated[str, Field(pattern=NAME), Lower]
Account = Annotated[str, AfterValidator(_one_account)]
Attribute = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,62}$"), AfterValidator(attribute)]
Expression = Annotated[str, AfterValidator(valid_expression)]
