"""Durations and sizes as people type them. What could mean two things is refused."""

import math
import re
from typing import Annotated, NamedTuple

import pytimeparse2
from pydantic import BeforeValidator, Field, WithJsonSchema

from healer.policy.fields import attribute
from healer.records import DISK, MEMORY

MAX_SECONDS = 10 * 365 * 86400

_NUMBER = r"[0-9]*\.?[0-9]+"
_SIZE = re.compile(rf"({_NUMBER}) ?([kmgtp])i?b?", re.IGNORECASE | re.ASCII)
_UNITS = {MEMORY: (2**20, "MiB"), DISK: (2**10, "KiB")}

# A bare ceiling this low is less than any slot gives, so its writer was thinking of gigabytes.
_TOO_LOW = {MEMORY: 128, DISK: 1024}


def seconds(value: object) -> float:
    """Read `90`, `90s`, `1h30m` or `7 days`."""
    text = _tidy(value)
    if re.fullmatch(rf"{_NUMBER} ?M", text):
        raise ValueError(f"{text!r} could be minutes or months; write {text[:-1]}m, or a number of days")
    if found := re.fullmatch(r"(\d+):(\d+)", text):
        first, second = found.groups()
        raise ValueError(f"{text!r} could be {first}h{second}m or {first}m{second}s; write one of those")
    parsed = pytimeparse2.parse(text)
    if not isinstance(parsed, int | float) or not 0 <= parsed <= MAX_SECONDS:
        raise ValueError(f"{text!r} is not a duration of up to ten years, such as 90s, 15m, 2h or 7d")
    return parsed


def amount(name: str, value: object) -> int:
    """Read a value for that attribute. A bare number is in its unit already. Sizes are binary, as in HTCondor."""
    text, name = _tidy(value), attribute(name)
    if re.fullmatch(_NUMBER, text):
        return math.ceil(float(text))
    size = _SIZE.fullmatch(text)
    if name in _UNITS:
        if not size:
            raise ValueError(f"{text!r} is not a size, such as 512MB or 64GB")
        return math.ceil(float(size[1]) * 2.0 ** (10 * " kmgtp".index(size[2].lower())) / _UNITS[name][0])
    if size and not text.endswith("m"):
        raise ValueError(f"only `memory` and `disk` take a size; for {name[:60]!r} write a bare number in its unit")
    if re.search("mins$|minutes|hours|days", name, re.IGNORECASE):
        raise ValueError(f"a duration is read as seconds, which {name[:60]!r} is not in; write a bare number")
    return int(seconds(text))


class Quantity(NamedTuple):
    """A ceiling as it was typed, with the attribute that gives it a unit."""

    name: str
    value: object


def _ceiling(given: object) -> object:
    if not isinstance(given, Quantity):
        return given
    ceiling, name, text = amount(*given), attribute(given.name), _tidy(given.value)
    if re.fullmatch(_NUMBER, text) and 0 < ceiling <= _TOO_LOW.get(name, 0):
        raise ValueError(f"a bare {text} means {text} {_UNITS[name][1]}; write the unit, as in {text}GB")
    return ceiling


def _tidy(value: object) -> str:
    """Short and with single spaces, since a run of them makes pytimeparse2 backtrack for minutes."""
    text = " ".join(str(value).split())
    if isinstance(value, list | dict) or len(text) > 40:
        raise ValueError("give one short value, such as 15m or 4GB")
    if re.search(r"\d,\d", text):
        raise ValueError(f"the comma in {text!r} is ambiguous; write a number as 1.5 or 1500")
    return text


def _number_or(pattern: str) -> WithJsonSchema:
    return WithJsonSchema({"type": ["string", "number"], "minimum": 0, "pattern": pattern})


Duration = Annotated[float, BeforeValidator(seconds), _number_or(r"^[0-9.:]+ *([smhdwySMHDWY].*)?$")]
Amount = Annotated[int, Field(gt=0, lt=2**60), BeforeValidator(_ceiling), _number_or(r"^[0-9.][0-9A-Za-z. ]*$")]
