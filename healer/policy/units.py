"""Durations, sizes and lists as people type them."""

import math
from typing import Annotated, ClassVar

import pytimeparse2
from pydantic import BeforeValidator, ByteSize, TypeAdapter, WithJsonSchema

MAX_SECONDS = 10 * 365 * 86400


def seconds(value: object) -> float:
    """Read `90`, `90s`, `1h30m` or `7 days`."""
    parsed = pytimeparse2.parse(str(value).strip()) if type(value) is not bool else None
    if not isinstance(parsed, int | float) or not 0 <= parsed <= MAX_SECONDS:
        raise ValueError(f"{value!r} is not a duration of up to ten years, such as 90s, 15m, 2h or 7d")
    return parsed


class _BinarySize(ByteSize):
    """HTCondor's sizes are binary however they are spelt."""

    byte_sizes: ClassVar[dict[str, float]] = {  # type: ignore[misc]
        f"{prefix}{suffix}": 1024**power for power, prefix in enumerate("kmgtp", 1) for suffix in ("", "b", "i", "ib")
    }
    byte_string_pattern = r"^\s*(\d*\.?\d+)\s*(\w+)\s*$"


def size(value: object, unit: int) -> int:
    """Read `4GB` or `4 g` as a number of `unit` bytes. A bare number is in that unit already."""
    try:
        return math.ceil(float(str(value)))
    except (ValueError, OverflowError):
        pass
    try:
        return math.ceil(TypeAdapter(_BinarySize).validate_python(str(value)) / unit)
    except ValueError:
        raise ValueError(f"{value!r} is not a size, such as 512MB or 64GB") from None


def listed(value: object) -> object:
    """Let one value stand for a list of one."""
    if not isinstance(value, list | tuple):
        return (value,)
    if not value:
        raise ValueError("an empty list matches nothing: give a value, or leave the key out")
    return value


Duration = Annotated[float, BeforeValidator(seconds), WithJsonSchema({"type": ["string", "number"]})]
