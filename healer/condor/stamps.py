"""The `Healer` attribute, which keeps a job's progress on the job itself.

Healer = [v = 1; hold = 2; batch = "5f0c..."; at = 1799089041; rule = "more-memory"; action = "release";
          attempts = 2; rungs = "more-memory=2"; raised = "RequestMemory=4096"; avoided = ""; free = false]
"""

from functools import lru_cache
from typing import Any

from healer.condor.text import WORD
from healer.records import Action, Amounts, Answer, Places, Stamp

VERSION = 1

_FIELDS = {
    "v": int,
    "hold": int,
    "batch": str,
    "at": int,
    "rule": str,
    "action": str,
    "attempts": int,
    "rungs": str,
    "raised": str,
    "avoided": str,
    "free": bool,
}


def encode(stamp: Stamp) -> str:
    answer = stamp.answer
    return (
        f'[v = {VERSION}; hold = {answer.hold}; batch = "{stamp.batch}"; at = {stamp.at}; rule = "{answer.rule}"; '
        f'action = "{answer.action}"; attempts = {answer.attempts}; rungs = "{_joined(answer.rungs)}"; '
        f'raised = "{_joined(answer.raised)}"; avoided = "{_joined(answer.avoided)}"; free = {answer.free}]'
    )


def decode(value: object) -> Stamp:
    """Read the attribute's JSON form, or raise ValueError."""
    if not isinstance(value, dict) or any(type(value.get(name)) is not kind for name, kind in _FIELDS.items()):
        raise ValueError("not a stamp")
    return _decode(*map(value.get, _FIELDS))


@lru_cache(maxsize=4096)  # a batch's jobs then share one record
def _decode(*fields: Any) -> Stamp:
    version, hold, batch, at, rule, action, attempts, rungs, raised, avoided, free = fields
    if version != VERSION or not all(0 <= number < 2**40 for number in (hold, at, attempts)):
        raise ValueError("not a stamp")
    answer = Answer(hold, _word(rule), Action(action), attempts, _amounts(rungs), _amounts(raised), _pairs(avoided))
    return Stamp(answer._replace(free=free), _word(batch), at)


def _joined(pairs: Amounts | Places) -> str:
    return ",".join(f"{name}={value}" for name, value in pairs)


def _pairs(text: str) -> Places:
    parts = (item.partition("=") for item in text.split(",") if item)
    return tuple((_word(name), _word(value)) for name, _, value in parts)


def _amounts(text: str) -> Amounts:
    amounts = tuple((name, int(value)) for name, value in _pairs(text))
    if not all(0 <= value < 2**63 for _, value in amounts):
        raise ValueError("not a stamp")
    return amounts


def _word(text: str) -> str:
    if not WORD.fullmatch(text):
        raise ValueError("not a stamp")
    return text
