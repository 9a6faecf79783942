"""Validate a document against a model, and put each mistake in words that say how to fix it."""

import difflib
import re
import typing
from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from healer.policy.document import Document
from healer.policy.remarks import Location, PolicyError, Remark

M = TypeVar("M", bound=BaseModel)

MAX_MISTAKES = 20

_EXPECTED = {
    "int_parsing": "a whole number, in digits only",
    "float_parsing": "a number, such as 2 or 1.5",
    "bool_parsing": "true or false",
}
_SHAPES = {
    "model_type": "keys and values, as in {key: value}",
    "dict_type": "keys and values, as in {key: value}",
    "tuple_type": "a list: start each item with `- `",
    **dict.fromkeys(("string_type", "int_type", "float_type", "bool_type"), "a plain value"),
}


def validate(model: type[M], source: Document) -> M:
    try:
        return model.model_validate({key: value for key, value in source.data.items() if value is not None})
    except ValidationError as error:
        # A list whose only item is wrong is also reported as too short.
        mistakes = [each for each in error.errors() if each["type"] != "too_short" or not each["input"]]
        mistakes.sort(key=lambda each: each["type"] == "missing")  # often it is only misspelt
        refuse(source.remark(each["loc"], _explain(each, model)) for each in mistakes)
        raise


def refuse(mistakes: Iterable[Remark]) -> None:
    """Raise PolicyError if there are any."""
    if first := list(islice(mistakes, MAX_MISTAKES)):
        raise PolicyError(*first)


def nearest(word: str, valid: Iterable[str]) -> str:
    matches = difflib.get_close_matches(word.lower()[:100], list(valid), n=1, cutoff=0)
    return f"; did you mean {matches[0]!r}?" if matches else ""


def _explain(mistake: ErrorDetails, model: type[BaseModel]) -> str:
    location, kind, given = mistake["loc"], mistake["type"], str(mistake["input"])[:60]
    keys = [part[:60] for part in location if isinstance(part, str)]
    key = keys[-2] if keys[-1] == "[key]" and len(keys) > 1 else keys[-1]
    if kind == "extra_forbidden":
        return f"unknown key {key!r}{nearest(key, _keys_at(location[:-1], model))}"
    if kind == "missing":
        return f"`{key}` is missing"
    if kind in ("enum", "literal_error") and (valid := re.findall(r"'([\w-]+)'", mistake["ctx"]["expected"])):
        return f"unknown {key} {given!r}{nearest(given, valid)}"
    if kind == "string_pattern_mismatch":
        fix = "write a list as [a, b]" if "," in given else "use up to 63 letters and digits, with no spaces"
        return f"`{key}`: {given!r} is not a valid name; {fix}"
    if kind in _EXPECTED:
        return f"`{key}`: {given!r} is not {_EXPECTED[kind]}"
    if kind in _SHAPES:
        return f"{'an item of ' if isinstance(location[-1], int) else ''}`{key}` takes {_SHAPES[kind]}"
    if kind in ("too_short", "string_too_short"):
        return f"`{key}` is empty"
    return f"`{key}`: {mistake['msg'].removeprefix('Value error, ').removeprefix('Input ')}"


def _keys_at(location: Location, model: type[BaseModel]) -> list[str]:
    """The keys that the model allows in the mapping at `location`."""
    for part in location:
        fields = {field.alias or name: field for name, field in model.model_fields.items()}
        if part in fields:
            annotation = fields[str(part)].annotation
            kinds = (annotation, *typing.get_args(annotation))
            model = next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)), model)
    return [field.alias or name for name, field in model.model_fields.items()]
