"""The `Healer` attribute, which keeps a job's progress on the job itself.

Healer = [v = 1; hold = 2; batch = "5f0c..."; at = 1799089041; rule = "more-memory"; action = "release";
          attempts = 2; rungs = "more-memory=2"; raised = "RequestMemory=4096"; avoided = "Machine=ep1"; free = true]

The last four are left out when empty or false, since the schedd parses and logs the whole text for each job.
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
_OPTIONAL = {"rungs": "", "raised": "", "avoided": "", "free": False}


def encode(stamp: Stamp) -> str:
    answer = stamp.answer
    lists: dict[str, Amounts | Places] = {"rungs": answer.rungs, "raised": answer.raised, "avoided": answer.avoided}
    rest = "".join(f'; {name} = "{_joined(pairs)}"' for name, pairs in lists.items() if pairs)
    return (
        f'[v = {VERSION}; hold = {answer.hold}; batch = "{stamp.batch}"; at = {stamp.at}; rule = "{answer.rule}"; '
        f'action = "{answer.action}"; attempts = {answer.attempts}{rest}{"; free = true" * answer.free}]'
    )


def decode(value: object) -> Stamp:
    """Read the attribute's JSON form, or raise ValueError."""
    fields = [*map((_OPTIONAL | value).get, _FIELDS)] if isinstance(value, dict) else []
    if [*map(type, fields)] != [*_FIELDS.values()]:
        raise ValueError("not a stamp")
    return _decode(*fields)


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
